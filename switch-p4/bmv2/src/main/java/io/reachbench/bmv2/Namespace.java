package io.reachbench.bmv2;

import static io.reachbench.bmv2.Libc.C;

import com.sun.jna.LastErrorException;
import io.reachbench.api.BadInputException;
import java.util.function.Supplier;

/**
 * A network namespace that has no name. Nothing outside can see it or clash with it, and the kernel removes it and its
 * links when the last descriptor, thread and socket in it have gone, however this process ends.
 *
 * <p>Linux keeps a namespace for each thread. Sockets, threads and processes stay in that of the thread that made them.
 */
public final class Namespace implements AutoCloseable {
    private static final int NETWORK = 0x40000000;

    private final int descriptor;
    private boolean closed;

    private Namespace(int descriptor) {
        this.descriptor = descriptor;
    }

    /** @throws BadInputException if this process is not allowed to make one */
    static Namespace create() {
        try (Namespace home = current()) {
            // Leaving can be allowed where coming back is not.
            home.enter();
            C.unshare(NETWORK);
            try {
                return current();
            } finally {
                home.enter();
            }
        } catch (LastErrorException e) {
            throw new BadInputException(
                    "this process may not make a network namespace (" + e.getMessage() + "): that takes CAP_SYS_ADMIN,"
                            + " so run it as root, or in a user namespace as docs/guides/bmv2.md shows",
                    e);
        }
    }

    private static Namespace current() {
        return new Namespace(C.open("/proc/thread-self/ns/net", Libc.CLOSE_ON_EXEC));
    }

    /** Moves the calling thread into this namespace permanently. */
    public synchronized void enter() {
        if (closed) {
            throw new IllegalStateException("the namespace is closed");
        }
        C.setns(descriptor, NETWORK);
    }

    /** Moves the calling thread into this namespace for as long as {@code task} takes. */
    public <T> T inside(Supplier<T> task) {
        try (Namespace home = current()) {
            enter();
            try {
                return task.get();
            } finally {
                home.enter();
            }
        }
    }

    @Override
    public synchronized void close() {
        if (!closed) {
            closed = true;
            C.close(descriptor);
        }
    }
}
