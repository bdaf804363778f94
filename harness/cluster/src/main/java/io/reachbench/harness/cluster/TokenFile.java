package io.reachbench.harness.cluster;

import com.sun.security.auth.module.UnixSystem;
import io.reachbench.api.BadInputException;
import io.reachbench.files.AtomicFiles;
import io.reachbench.files.PrivateFiles;
import io.reachbench.net.auth.Token;
import io.reachbench.text.FileErrors;
import io.reachbench.text.UserText;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** A cluster's token on one line, which only its owner may read. */
record TokenFile(Path path) {
    private static final String FORM = "[A-Za-z0-9._~+/=-]{16,256}";

    /** Empty if there is no such file, as before the cluster's first start. */
    Optional<Token> read() {
        if (Files.notExists(path)) {
            return Optional.empty();
        } else if (!Files.isReadable(path)) {
            throw new BadInputException("cannot read the cluster's token in " + path + ": permission denied. A cluster"
                    + " serves only those who have its token, and its owner can share that through token.file");
        }
        String text = UserText.read(path, "token file").strip();
        if (!text.matches(FORM)) {
            throw new BadInputException(path + ": a token is one line of 16 to 256 letters, digits and . _ ~ + / = -");
        }
        return Optional.of(Token.of(text));
    }

    /** Of several processes that find it missing at once, one makes it, and none reads it half written. */
    void makeIfMissing() {
        if (!Files.notExists(path)) {
            return;
        }
        try {
            Path draft = Files.write(Files.createTempFile(createDirectory(), "token", ".new"), line(Token.generate()));
            try {
                Files.createLink(path, draft);
            } catch (FileAlreadyExistsException madeMeanwhile) {
                // That one counts.
            } finally {
                Files.delete(draft);
            }
        } catch (IOException e) {
            throw failure("make", e);
        }
    }

    /** Replaces another token, and refuses to replace anything else. */
    void write(Token token) {
        if (read().filter(present -> present.admits(token.secret())).isEmpty()) {
            try {
                createDirectory();
                AtomicFiles.replacePrivate(path, line(token));
            } catch (IOException e) {
                throw failure("write", e);
            }
        }
    }

    /** Returns whether every user of the machine could get at it until now. */
    boolean closeToOthers() {
        try {
            return PrivateFiles.closeToOthers(path);
        } catch (IOException e) {
            throw failure("keep other users from", e);
        }
    }

    /** In a shared directory, someone else may have put a token there first. */
    void requireOurs() {
        try {
            if ((Integer) Files.getAttribute(path, "unix:uid") != (int) new UnixSystem().getUid()) {
                throw new BadInputException(
                        "the token in " + path + " belongs to " + Files.getOwner(path)
                                + ", who could use this cluster. Give another rundir or, if that is meant, name it in token.file");
            }
        } catch (IOException e) {
            throw failure("check", e);
        }
    }

    private Path createDirectory() throws IOException {
        return PrivateFiles.createDirectory(path.resolveSibling(".").normalize());
    }

    private static byte[] line(Token token) {
        return (token.secret() + "\n").getBytes(StandardCharsets.UTF_8);
    }

    private BadInputException failure(String verb, IOException cause) {
        return new BadInputException(
                "cannot " + verb + " the token in " + path + " (see token.file and rundir): "
                        + FileErrors.reason(cause),
                cause);
    }
}
