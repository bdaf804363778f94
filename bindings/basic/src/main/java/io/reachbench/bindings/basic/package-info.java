/** Bindings that store nothing: {@code basic} shows what a workload asks, and {@code null} what the driver costs. */
package io.reachbench.bindings.basic;
