package io.reachbench.text;

import io.reachbench.api.BadInputException;
import io.reachbench.api.RunFailedException;
import java.util.Arrays;
import java.util.function.Supplier;

/**
 * Calls a plug-in's code, and turns what it throws into one line that names it.
 *
 * @param plugin as in "the design mine"
 */
public record PluginCalls(String plugin) {
    /** A plug-in's name is also a word on command lines, in property names and in file names. */
    public static String requirePlainName(String name, String owner) {
        if (!name.matches("[a-z][a-z0-9_]{0,39}")) {
            throw new BadInputException(owner + " cannot have the name '" + name
                    + "': expected a lower-case letter, and then up to 39 of those, digits and underscores");
        }
        return name;
    }

    /** For a call during a run. A result of null counts as a failure. */
    public <T> T get(Supplier<T> call) {
        T result;
        try {
            result = call.get();
        } catch (RuntimeException | LinkageError | AssertionError | StackOverflowError e) {
            throw failure(e);
        }
        if (result == null) {
            throw new RunFailedException(plugin + " returned null");
        }
        return result;
    }

    public void run(Runnable call) {
        var unused = get(() -> {
            call.run();
            return true;
        });
    }

    /** For a call before anything runs. */
    public <T> T beforeRun(Supplier<T> call) {
        try {
            return get(call);
        } catch (RunFailedException e) {
            throw new BadInputException(String.valueOf(e.getMessage()), e);
        }
    }

    /** For a caller that catches by itself, since a lambda may allocate. */
    public RunFailedException failure(Throwable thrown) {
        if (thrown instanceof BadInputException || thrown instanceof RunFailedException) {
            String cause = String.valueOf(thrown.getMessage());
            return new RunFailedException(cause.startsWith(plugin) ? cause : plugin + ": " + cause, thrown);
        }
        String place = Arrays.stream(thrown.getStackTrace())
                .filter(frame -> frame.getModuleName() == null)
                .findFirst()
                .map(frame -> " at " + frame.getFileName() + ":" + frame.getLineNumber())
                .orElse("");
        return new RunFailedException(plugin + " threw " + thrown + place, thrown);
    }
}
