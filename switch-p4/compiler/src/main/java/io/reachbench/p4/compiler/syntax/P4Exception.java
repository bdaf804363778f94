package io.reachbench.p4.compiler.syntax;

/** A program or a packet test was refused. The message gives the place and the cause, and is ready to print. */
public final class P4Exception extends RuntimeException {
    private final boolean unsupported;

    public P4Exception(String message, boolean unsupported) {
        super(message);
        this.unsupported = unsupported;
    }

    /** True if the input may well be valid, but uses a construct that is not implemented or exceeds a limit. */
    public boolean unsupported() {
        return unsupported;
    }
}
