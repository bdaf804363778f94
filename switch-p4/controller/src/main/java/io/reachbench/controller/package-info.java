/**
 * The controller: it opens each epoch, decides which keys have slots, takes snapshots and leases lanes to clients. It
 * stores nothing and knows no workload. Start at {@link io.reachbench.controller.Controller}.
 */
package io.reachbench.controller;
