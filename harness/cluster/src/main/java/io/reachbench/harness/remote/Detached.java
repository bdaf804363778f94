package io.reachbench.harness.remote;

import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Starts processes that a Ctrl-C at this one's terminal does not reach, so that they can be stopped in order. */
public final class Detached {
    private Detached() {}

    /** Where the system has {@code setsid}, the process gets a session of its own. Its id is the same either way. */
    public static Process start(ProcessBuilder builder) throws IOException {
        List<String> command = List.copyOf(builder.command());
        Stream.of("/usr/bin/setsid", "/bin/setsid")
                .filter(tool -> new File(tool).canExecute())
                .findFirst()
                .ifPresent(tool -> builder.command().add(0, tool));
        try {
            return builder.start();
        } finally {
            builder.command(new ArrayList<>(command));
        }
    }
}
