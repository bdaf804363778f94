package io.reachbench.harness.output;

import io.reachbench.api.BadInputException;
import io.reachbench.text.FileErrors;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** Moves the files that one command would replace into {@code earlier/DATE-TIME} beside them. */
public final class EarlierFiles {
    private static final DateTimeFormatter NAME = DateTimeFormatter.ofPattern("yyyyMMdd-HHmmss", Locale.ROOT);
    private static final int MAX_NAMES_TRIED = 1000;
    private static final int HEAD_BYTES = 1024;

    private final Consumer<String> notes;
    private final Map<Path, Path> subfolders = new HashMap<>();
    private final Map<Path, Path> origins = new LinkedHashMap<>();

    /** {@code notes} is told of each subfolder that is made. */
    public EarlierFiles(Consumer<String> notes) {
        this.notes = notes;
    }

    /**
     * Refuses a file that holds anything but our own output, which has {@code signature} in its first kilobyte.
     *
     * @throws BadInputException naming the file
     */
    public static void requireOurs(Path file, Pattern signature) {
        try {
            if (holdsData(file) && !hasSignature(file, signature)) {
                throw notOurs(file);
            }
        } catch (IOException e) {
            throw new BadInputException("cannot tell what " + file + " holds: " + FileErrors.reason(e), e);
        }
    }

    /** Makes a folder in {@code parent} that is named for the time. */
    public static Path newDatedFolder(Path parent) throws IOException {
        String name = NAME.format(LocalDateTime.now(ZoneId.systemDefault()));
        for (int tried = 1; ; tried++) {
            try {
                return Files.createDirectory(parent.resolve(tried == 1 ? name : name + "-" + tried));
            } catch (FileAlreadyExistsException e) {
                if (tried == MAX_NAMES_TRIED) {
                    throw e;
                }
            }
        }
    }

    /** Call it just before writing to a path that the user named. A link stays, and what it leads to is moved. */
    public void keep(Path file) throws IOException {
        if (holdsData(file)) {
            Path real = Files.isSymbolicLink(file) ? file.toRealPath() : file;
            keep(real.resolveSibling(""), real);
        }
    }

    /** Moves a file or folder at any depth in {@code folder} to the same place in the subfolder. */
    public void keep(Path folder, Path entry) throws IOException {
        Path subfolder = subfolders.get(folder);
        if (subfolder == null || Files.exists(subfolder.resolve(folder.relativize(entry)))) {
            subfolder = newDatedFolder(Files.createDirectories(folder.resolve("earlier")));
            subfolders.put(folder, subfolder);
            notes.accept("Earlier results are now in " + subfolder);
        }
        Path kept = subfolder.resolve(folder.relativize(entry));
        Files.createDirectories(kept.resolveSibling(""));
        origins.put(Files.move(entry, kept), entry);
    }

    /** Undoes every move, for a command that ends with nothing to put in their place. */
    public void putBack() throws IOException {
        for (Map.Entry<Path, Path> move : origins.entrySet()) {
            Files.move(move.getKey(), move.getValue());
            var unused = move.getKey().resolveSibling("").toFile().delete();
        }
        subfolders.forEach((folder, subfolder) -> {
            var unused = subfolder.toFile().delete();
            unused = subfolder.resolveSibling("").toFile().delete();
            notes.accept("Nothing was saved, so the earlier results are back in " + folder);
        });
        origins.clear();
        subfolders.clear();
    }

    static boolean hasSignature(Path file, Pattern signature) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            return signature
                    .matcher(new String(in.readNBytes(HEAD_BYTES), StandardCharsets.UTF_8))
                    .find();
        }
    }

    static BadInputException notOurs(Path file) {
        return new BadInputException(
                file + " is not a result of ReachBench, so it will not be replaced. Move it, or write elsewhere");
    }

    /**
     * {@code /dev/stdout} and its like lead to a regular file when the shell redirects them, but that is the shell's.
     */
    public static boolean isDescriptor(Path file) {
        return file.toAbsolutePath().normalize().toString().matches("/dev/std(out|err)|/(dev|proc/\\w+)/fd/\\d+");
    }

    private static boolean holdsData(Path file) throws IOException {
        return !isDescriptor(file) && Files.isRegularFile(file) && Files.size(file) > 0;
    }
}
