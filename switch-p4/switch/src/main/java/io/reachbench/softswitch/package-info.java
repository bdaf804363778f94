/** A switch in software. It runs whatever P4 program it is given, and knows nothing of keys or caches. */
package io.reachbench.softswitch;
