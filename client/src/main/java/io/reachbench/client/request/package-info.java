/** What both clients share: requests made from operations, retries, and scans across partitions. */
package io.reachbench.client.request;
