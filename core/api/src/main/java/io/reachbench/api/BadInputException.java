package io.reachbench.api;

/** Something the user gave is wrong. The message names it, is printed without a stack trace, and the exit status is 2. */
public final class BadInputException extends RuntimeException {
    public BadInputException(String message) {
        super(message);
    }

    public BadInputException(String message, Throwable cause) {
        super(message, cause);
    }
}
