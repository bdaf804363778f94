/** {@code verify --live}: real processes, sockets and storage, killed under load, and the history checked afterwards. */
package io.reachbench.harness.live;
