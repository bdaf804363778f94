/** The bundled values of {@code cache.policy}. They use nothing but the public API. */
package io.reachbench.controller.policy;
