/** Sets the harness beside its peers. {@link io.reachbench.harness.speed.SpeedComparison} lists the pairs. */
package io.reachbench.harness.speed;
