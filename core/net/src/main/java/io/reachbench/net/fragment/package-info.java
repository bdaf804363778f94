/**
 * Joins messages that were sent as several datagrams. Each wire format parses its own header into a {@link
 * io.reachbench.net.fragment.Fragment}, and the rest is shared.
 */
package io.reachbench.net.fragment;
