package io.reachbench.server.datadir;

import io.reachbench.api.BadInputException;
import io.reachbench.api.RunFailedException;
import io.reachbench.files.Directories;
import io.reachbench.text.FileErrors;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/**
 * The folder of one partition's log, and a note (a properties file) among the engine's files that says where it is.
 * Every start makes a new folder with a random name, and a clean close removes both. So data at rest is whole by itself
 * and may be copied, no data can meet a log that is not its own, and data that has a note cannot be opened without its
 * log.
 */
public final class LogFolder {
    /** Who reads the log. */
    public enum Kind {
        ROCKSDB,
        EXTERNAL;

        Path note(Path engine) {
            return engine.resolve(name().toLowerCase(Locale.ROOT) + "-log.properties");
        }
    }

    private static final String NAME_PATTERN = "[\\w-]*wal-[0-9a-f]{16}";
    private static final SecureRandom IDS = new SecureRandom();

    private final Path engine;
    private final Kind kind;
    private final String name;

    /** Empty if the folder is among the engine's files, and moves with them. */
    private final Optional<Path> parent;

    private int files;

    private LogFolder(Path engine, Kind kind, String name, Optional<Path> parent, int files) {
        this.engine = engine;
        this.kind = kind;
        this.name = name;
        this.parent = parent;
        this.files = files;
    }

    /** @throws BadInputException unless folders can be made in {@code parent}, which need not exist yet */
    public static void requireUsable(Path parent, String setting) {
        DirectoryContents.whyUnwritable(parent).ifPresent(whyUnwritable -> {
            throw new BadInputException(setting + ": " + whyUnwritable);
        });
    }

    /** Makes an empty folder in {@code parent}, or else among the engine's files. */
    public static LogFolder create(Path engine, Kind kind, Optional<Path> parent) {
        try {
            Directories.create(engine);
            Path partition = engine.toRealPath().getParent();
            String label = String.valueOf(partition == null ? null : partition.getFileName());
            String prefix = parent.isPresent() && label.matches("server-\\d+") ? label + "-" : "";
            String name = prefix + "wal-" + HexFormat.of().toHexDigits(IDS.nextLong());
            LogFolder folder = new LogFolder(engine, kind, name, parent.map(Path::toAbsolutePath), 0);
            // The note comes first, so that no crash leaves a folder that nothing points to.
            folder.writeNote();
            Directories.createPrivate(folder.path());
            return folder;
        } catch (IOException e) {
            throw failure("create a log in " + parent.orElse(engine), e);
        }
    }

    /**
     * The log that the engine's last user left behind, if it did not close cleanly.
     *
     * @param elsewhere where to look if the folder is no longer where it was
     * @throws BadInputException if the data needs a log that is gone, or that belongs to the data it was copied from
     */
    public static Optional<LogFolder> find(Path engine, Kind kind, Optional<Path> elsewhere) {
        if (!Files.exists(kind.note(engine))) {
            return Optional.empty();
        }
        try {
            Map<String, String> note = Manifest.read(kind.note(engine));
            LogFolder folder = of(engine, kind, note);
            if (folder.belongsToOriginal(note)) {
                if (folder.files > 0) {
                    throw folder.lost("it belongs to " + note.get("engine")
                            + ", which was copied while in use or after a crash. Open that once, and copy it again");
                }
                Manifest.delete(kind.note(engine));
                return Optional.empty();
            }
            if (folder.files == 0 || Files.isDirectory(folder.path())) {
                return Optional.of(folder);
            }
            return Optional.of(elsewhere
                    .filter(other -> Files.isDirectory(other.resolve(folder.name)))
                    .map(other ->
                            new LogFolder(engine, kind, folder.name, Optional.of(other.toAbsolutePath()), folder.files))
                    .orElseThrow(() -> folder.lost("it is missing. If it has moved, set wal.dir to where it is now")));
        } catch (Manifest.DamagedException e) {
            throw new BadInputException(e.getMessage() + "; restore it, " + DirectoryContents.REMEDY, e);
        } catch (IOException e) {
            throw failure("read " + kind.note(engine), e);
        }
    }

    /** Removes the logs of an engine whose files are about to go. */
    static void erase(Path engine) throws IOException {
        for (Kind kind : Kind.values()) {
            try {
                if (Files.exists(kind.note(engine))) {
                    Map<String, String> note = Manifest.read(kind.note(engine));
                    LogFolder folder = of(engine, kind, note);
                    if (!folder.belongsToOriginal(note)) {
                        Directories.deleteTree(folder.path());
                    }
                }
            } catch (Manifest.DamagedException e) {
                // It cannot be trusted to say what to delete.
            }
        }
    }

    private static LogFolder of(Path engine, Kind kind, Map<String, String> note) throws IOException {
        String name = note.getOrDefault("name", "");
        String files = note.getOrDefault("files", "");
        if (!name.matches(NAME_PATTERN) || !files.matches("\\d{1,9}")) {
            throw new Manifest.DamagedException(kind.note(engine), "it names no log");
        }
        return new LogFolder(
                engine, kind, name, Optional.ofNullable(note.get("parent")).map(Path::of), Integer.parseInt(files));
    }

    /** Whether the note is a copy, and the original still points to the same folder. */
    private boolean belongsToOriginal(Map<String, String> note) throws IOException {
        Path original = Path.of(note.getOrDefault("engine", ""));
        return parent.isPresent()
                && Files.exists(kind.note(original))
                && !Files.isSameFile(original, engine)
                && name.equals(Manifest.read(kind.note(original)).get("name"));
    }

    public Path path() {
        return parent.orElse(engine).resolve(name);
    }

    /** The random part of the name. */
    public long id() {
        return HexFormat.fromHexDigitsToLong(name, name.length() - 16, name.length());
    }

    /** How many files of the folder the data relies on. With none, the folder may be thrown away. */
    public int files() {
        return files;
    }

    /** Durably records that the data is from now on incomplete without that many files, which must exist. */
    public void markRequired(int count) throws IOException {
        Directories.force(path());
        files = count;
        writeNote();
    }

    /** Call once the engine durably has all that the log holds. */
    public void remove() {
        try {
            if (files > 0) {
                files = 0;
                writeNote();
            }
            Directories.deleteTree(path());
            Manifest.delete(kind.note(engine));
        } catch (IOException e) {
            throw failure("remove the log in " + path(), e);
        }
    }

    /** The refusal to open data whose log cannot be used. */
    public BadInputException lost(String reason) {
        return new BadInputException("the data in " + engine + " was not closed cleanly and needs its log in " + path()
                + ", but " + reason + ". To go on without the writes that only the log had, delete "
                + kind.note(engine) + "; or remove the data with load --fresh");
    }

    private void writeNote() throws IOException {
        Map<String, String> note = new HashMap<>();
        note.put("name", name);
        note.put("files", Integer.toString(files));
        note.put("engine", engine.toRealPath().toString());
        parent.ifPresent(path -> note.put("parent", path.toString()));
        Manifest.write(kind.note(engine), note);
    }

    private static RunFailedException failure(String action, IOException cause) {
        return new RunFailedException("cannot " + action + ": " + FileErrors.reason(cause), cause);
    }
}
