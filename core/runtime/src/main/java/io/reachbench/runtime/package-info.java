/**
 * What a binding of ours tells the harness beyond {@link io.reachbench.api.Binding}. It declares its system in {@code
 * topology}, and {@code threads}, {@code cluster} and {@code sim} start any such declaration.
 */
package io.reachbench.runtime;
