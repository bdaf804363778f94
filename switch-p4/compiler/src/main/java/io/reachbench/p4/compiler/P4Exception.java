package io.reachbench.p4.compiler;

/** A program was refused. The message, {@code file:line:column: cause}, is ready to print. */
public final class P4Exception extends RuntimeException {
    private final boolean unsupported;

    P4Exception(String message, boolean unsupported) {
        super(message);
        this.unsupported = unsupported;
    }

    /** True if the program may well be valid P4, but uses a construct or exceeds a limit of this compiler. */
    public boolean unsupported() {
        return unsupported;
    }
}
