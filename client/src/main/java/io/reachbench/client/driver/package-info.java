/**
 * Runs a workload against a deployment. {@link io.reachbench.client.driver.Driver} starts the client threads and marks
 * out the measured period; each thread's {@code OperationLoop} keeps a window of operations outstanding on one session.
 */
package io.reachbench.client.driver;
