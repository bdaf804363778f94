package io.reachbench.files;

import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import org.apache.commons.io.FileUtils;

/** Replaces a file so that a reader, a kill, a full disk or a power loss finds either all of the old or all of the new. */
public final class AtomicFiles {
    private AtomicFiles() {}

    /** For a file with one writer at a time. A kill can leave {@link #draftOf its draft}, which the next write removes. */
    public static void replace(Path file, byte[] content) throws IOException {
        Path draft = draftOf(file);
        Files.deleteIfExists(draft);
        replace(Files.createFile(draft), file, content);
    }

    /** The same for a file that only its owner may read. Its draft has a random name, so writers may overlap. */
    public static void replacePrivate(Path file, byte[] content) throws IOException {
        replace(Files.createTempFile(file.resolveSibling("."), file.getFileName() + ".", ".tmp"), file, content);
    }

    /** Renames a draft that is complete and forced, and forces the new name. For content that is streamed. */
    public static void rename(Path draft, Path file) throws IOException {
        Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        Directories.force(file.resolveSibling("."));
    }

    public static Path draftOf(Path file) {
        return file.resolveSibling(file.getFileName() + ".tmp");
    }

    private static void replace(Path draft, Path file, byte[] content) throws IOException {
        try {
            // A stream, because an interrupt would close a channel, and results are saved after Ctrl-C too.
            try (FileOutputStream out = new FileOutputStream(draft.toFile())) {
                out.write(content);
                out.getFD().sync();
            }
            rename(draft, file);
        } catch (IOException e) {
            FileUtils.deleteQuietly(draft.toFile());
            throw e;
        }
    }
}
