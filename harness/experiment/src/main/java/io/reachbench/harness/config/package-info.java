/** What the user asked for: property files, the bindings installed, and the checks made before anything starts. */
package io.reachbench.harness.config;
