/** What both kinds of server share: stored records, group commit, scan pages and the rate cap. */
package io.reachbench.server.store;
