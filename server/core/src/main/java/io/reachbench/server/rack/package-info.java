/** The storage server: one partition's requests, versions and rate cap, on top of any engine. */
package io.reachbench.server.rack;
