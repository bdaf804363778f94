/**
 * The public Java interface of ReachBench, and the only package that stays compatible between releases.
 *
 * <p>A {@link io.reachbench.api.Binding} adds a system under test, a {@link io.reachbench.api.Design} an in-switch
 * design, a {@link io.reachbench.api.CachePolicy} a way to choose its keys, and an {@link io.reachbench.api.EngineProvider}
 * a storage engine. All declare their properties as {@link io.reachbench.api.Setting}s, and are found with {@link
 * java.util.ServiceLoader}.
 */
package io.reachbench.api;
