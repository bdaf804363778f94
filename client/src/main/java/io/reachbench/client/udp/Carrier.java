package io.reachbench.client.udp;

/** Takes requests to the servers, and ends each exactly once, never within {@link #submit}. */
interface Carrier {
    /** Queues a request for the next tick. Callers have a bounded number, and that bounds the queue. */
    void submit(Request request);
}
