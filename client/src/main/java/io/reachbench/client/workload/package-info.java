/**
 * Decides what to ask of a store: which operation, on which key, with which value. {@link
 * io.reachbench.client.workload.CoreWorkload} gives the keys and distributions of YCSB's class of that name, without
 * allocating and with a start-up time that does not depend on the number of records.
 */
package io.reachbench.client.workload;
