/** From a key to its digest and its partition token. The P4 program takes the token from there to a server. */
package io.reachbench.protocol.partition;
