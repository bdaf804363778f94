/** What both kinds of server share: stored records, metadata, group commit, scans and the rate cap. */
package io.reachbench.server.store;
