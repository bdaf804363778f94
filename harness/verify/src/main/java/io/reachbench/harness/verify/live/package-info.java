/** {@code verify --live}: puts real processes through faults under load, and then checks the history. */
package io.reachbench.harness.verify.live;
