/** The properties of the storage servers. */
package io.reachbench.server;
