package io.reachbench.api;

/** The run cannot go on. The message names the cause, is printed without a stack trace, and the exit status is 1. */
public final class RunFailedException extends RuntimeException {
    public RunFailedException(String message) {
        super(message);
    }

    public RunFailedException(String message, Throwable cause) {
        super(message, cause);
    }
}
