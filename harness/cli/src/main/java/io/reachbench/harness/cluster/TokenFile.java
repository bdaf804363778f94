package io.reachbench.harness.cluster;

import io.reachbench.api.BadInputException;
import io.reachbench.api.RunFailedException;
import io.reachbench.client.workload.TextFile;
import io.reachbench.net.control.Token;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A cluster's token on one line, which only its owner may read. It is text, so that Prometheus can read it too. */
final class TokenFile {
    private static final String FORM = "[A-Za-z0-9._~+/=-]{16,256}";

    private TokenFile() {}

    static Token read(Path file) {
        if (Files.notExists(file)) {
            throw new RunFailedException(
                    "there is no token in " + file + ". cluster up makes it. If that ran on another"
                            + " machine, copy the file from there, or name it in token.file");
        }
        String text = TextFile.read(file, "token file").strip();
        if (!text.matches(FORM)) {
            throw new BadInputException(file + ": a token is one line of 16 to 256 letters, digits and . _ ~ + / = -");
        }
        return Token.of(text);
    }

    /** Of several processes that find it missing at once, one makes it, and none reads it half written. */
    static void makeIfMissing(Path file) {
        if (!Files.notExists(file)) {
            return;
        }
        try {
            Path draft = Files.createTempFile(Files.createDirectories(file.resolveSibling(".")), "token", ".new");
            try {
                Files.createLink(file, Files.writeString(draft, Token.generate().secret() + "\n"));
            } catch (FileAlreadyExistsException madeMeanwhile) {
                // That one counts.
            } finally {
                Files.delete(draft);
            }
        } catch (IOException e) {
            throw new BadInputException("cannot make the cluster's token in " + file + " (see token.file): " + e, e);
        }
    }
}
