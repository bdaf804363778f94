package io.reachbench.client.request;

/**
 * What one client is sized for.
 *
 * @param window the most requests in flight. A scan of hash partitions uses one for each server, if they are free
 * @param datagrams how many its socket's buffers have room for. One request or batch may always go
 * @param recordBytes about how large a record is
 */
public record ClientSize(int window, int datagrams, int recordBytes) {}
