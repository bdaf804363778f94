/**
 * The public Java interface of ReachBench, and the only package that stays compatible between releases.
 *
 * <p>A {@link io.reachbench.api.Binding} adds a system under test, an {@link io.reachbench.api.EngineProvider} adds a
 * storage engine, and both declare their properties as {@link io.reachbench.api.Setting}s. Both are found with {@link
 * java.util.ServiceLoader}.
 */
package io.reachbench.api;
