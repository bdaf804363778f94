/** The trace formats that are built in. They use only the public API. */
package io.reachbench.client.trace.format;
