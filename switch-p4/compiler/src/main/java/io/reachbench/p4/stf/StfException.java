package io.reachbench.p4.stf;

/** A test could not be run. The message, {@code file:line: cause}, is ready to print. */
public final class StfException extends RuntimeException {
    private final boolean unsupported;

    StfException(String message, boolean unsupported) {
        super(message);
        this.unsupported = unsupported;
    }

    /** True if the test may well be valid STF, but uses a command or exceeds a limit of this runner. */
    public boolean unsupported() {
        return unsupported;
    }
}
