package io.reachbench.client.request;

/** Takes requests to the servers, and ends each exactly once, never within {@link #submit}. */
public interface RequestSender {
    /** Queues a request for the next tick. Callers have a bounded number, and that bounds the queue. */
    void submit(Request request);
}
