/** The bundled designs. Like a user's, they use nothing but the public API. Their programs are in {@code switch-p4/programs}. */
package io.reachbench.bindings.designs;
