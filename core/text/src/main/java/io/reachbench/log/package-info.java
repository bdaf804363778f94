/** The SLF4J back end, which writes the log of a role's process. */
package io.reachbench.log;
