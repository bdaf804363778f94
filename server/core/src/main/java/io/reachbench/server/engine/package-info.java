/** Finds the storage engines. Each has a package below this one. */
package io.reachbench.server.engine;
