/** {@code verify --live}: real processes, sockets and storage, put through faults under load, and the history checked afterwards. */
package io.reachbench.harness.verify.live;
