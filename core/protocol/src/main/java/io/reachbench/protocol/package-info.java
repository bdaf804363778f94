/** What all the wire formats share. */
package io.reachbench.protocol;
