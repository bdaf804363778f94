package io.reachbench.client.rack;

import io.reachbench.api.RunFailedException;
import io.reachbench.client.request.ClientSettings;
import io.reachbench.files.Directories;
import io.reachbench.net.meter.KernelFiles;
import io.reachbench.protocol.control.RecordFolder;
import io.reachbench.protocol.control.RecordHolder;
import io.reachbench.protocol.control.SlotRecord;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.function.IOFunction;

/**
 * The folder in which the clients of one machine keep their {@link RecordFile}s. It has an id of its own. A client
 * deletes its file only when it holds nothing, so that folder without the file shows that nothing is missing.
 *
 * @param home identifies the store's location, since several stores may share a folder
 * @param inStore whether the folder lies in the store's data directory, and so goes wherever that goes
 */
public record RecordFiles(Path directory, long home, boolean inStore) implements RecordReplay.Source {
    private static final String ID_FILE = "folder.id";
    private static final String SUFFIX = ".records";
    private static final String DRAFT = ".tmp";
    private static final Pattern NAME = Pattern.compile("\\p{XDigit}{16}\\.records");
    private static final HexFormat HEX = HexFormat.of();
    private static final SecureRandom IDS = new SecureRandom();

    public RecordFiles {
        directory = directory.toAbsolutePath();
    }

    /** Makes a new client's file, and the folder if this is its first. */
    public RecordFile create() {
        long client = IDS.nextLong();
        try {
            RecordFolder folder = new RecordFolder(makeFolder(), machine(), directory.toString());
            return new RecordFile(
                    client,
                    folder,
                    home,
                    directory.resolve(HEX.toHexDigits(client) + DRAFT),
                    fileOf(directory, client));
        } catch (IOException | IllegalArgumentException e) {
            throw new RunFailedException(
                    "cannot keep this client's records in " + directory + " (" + ClientSettings.DIRECTORY.name() + "): "
                            + (e instanceof AccessDeniedException ? "permission denied" : e.getMessage()),
                    e);
        }
    }

    /** Looks at the path that the client gave, and in this folder, which may have been moved or copied from there. */
    @Override
    public List<SlotRecord> read(RecordHolder holder) throws IOException {
        Path given = Path.of(holder.folder().path());
        for (Path place : List.of(given, directory)) {
            if (idOf(place) == holder.folder().id()) {
                try {
                    return RecordFile.ofDeadClient(holder.client(), fileOf(place, holder.client()), RecordLayout::read);
                } catch (NoSuchFileException e) {
                    // Only the original folder proves a clean exit: a copy may be older than the client.
                    if (place.equals(given) && machine().equals(holder.folder().machine())) {
                        return List.of();
                    }
                }
            }
        }
        throw new IOException("it cannot be read here");
    }

    /** The dead clients that have a file here which this store may remove. */
    public Set<Long> deadClients() {
        try (Stream<Path> files = Files.list(directory)) {
            return files.map(file -> file.getFileName().toString())
                    .filter(NAME.asMatchPredicate())
                    .map(name -> HexFormat.fromHexDigitsToLong(name, 0, 2 * Long.BYTES))
                    .filter(client -> isDeadAnd(
                            client,
                            content -> inStore
                                    || (isFromHome(content)
                                            && RecordLayout.read(content).isEmpty())))
                    .collect(Collectors.toSet());
        } catch (IOException noFolder) {
            return Set.of();
        }
    }

    /** Call for one of {@link #deadClients} that the controller does not list. A file that stays does no harm. */
    public void delete(long client) {
        var unused = fileOf(directory, client).toFile().delete();
    }

    /**
     * Call once the servers have that client's records. The file stays if it may be that of the store which this one
     * was copied from.
     */
    public void deleteReplayed(long client) {
        if (isDeadAnd(client, content -> inStore || isFromHome(content))) {
            delete(client);
        }
    }

    private boolean isFromHome(ByteBuffer content) {
        return content.capacity() >= RecordLayout.HEADER_BYTES && content.getLong(RecordLayout.HOME_AT) == home;
    }

    private boolean isDeadAnd(long client, IOFunction<ByteBuffer, Boolean> test) {
        try {
            return RecordFile.ofDeadClient(client, fileOf(directory, client), test);
        } catch (IOException e) {
            return false;
        }
    }

    /**
     * Returns the folder's id. The id and the new names are forced to disk, so that a power cut cannot leave a store
     * waiting for a folder that is gone.
     */
    private long makeFolder() throws IOException {
        // A directory that exists may be shared on purpose, so its permissions stay as they are.
        if (!Files.isDirectory(directory)) {
            Directories.createPrivate(directory);
        }
        synchronized (IDS) {
            try (FileChannel file =
                    FileChannel.open(directory.resolve(ID_FILE), StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
                file.lock();
                if (file.size() == 0) {
                    file.write(StandardCharsets.US_ASCII.encode(HEX.toHexDigits(IDS.nextLong() | 1) + "\n"));
                    file.force(true);
                    Directories.force(directory);
                }
            }
        }
        long id = idOf(directory);
        if (id == 0) {
            throw new IOException("its file " + ID_FILE + " was not written by ReachBench");
        }
        return id;
    }

    /** 0 if that is no folder of records. */
    private static long idOf(Path place) {
        try {
            return HexFormat.fromHexDigitsToLong(
                    Files.readString(place.resolve(ID_FILE)).strip());
        } catch (IOException | IllegalArgumentException e) {
            return 0;
        }
    }

    private static Path fileOf(Path place, long client) {
        return place.resolve(HEX.toHexDigits(client) + SUFFIX);
    }

    /** Only for messages. Asking the resolver can take seconds where the name is not in the hosts file. */
    private static String machine() {
        String name = KernelFiles.read(Path.of("/proc/sys/kernel/hostname"));
        return name.isEmpty() ? "the client's machine" : name;
    }
}
