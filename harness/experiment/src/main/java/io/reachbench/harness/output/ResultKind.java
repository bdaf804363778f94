package io.reachbench.harness.output;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What commands put in an output folder. Ours are told from a user's files of the same name by how they begin. */
public enum ResultKind {
    RESULTS("", "results\\.json(\\.tmp)?", "^\\s*\\{\\s*\"schema\"\\s*:\\s*\\d"),
    PAGE("", "report\\.html", "<title>ReachBench (report|analysis)</title>"),
    TABLE("", "(points|runs|servers|series|roles)\\.csv", "^\"source\",\"(label|run)\","),
    HISTOGRAM("histograms", "run-\\d{3,}-[\\w-]*\\.hlog", ""),
    RECORDING("", "profile-(\\d+|(server|switch|controller)-\\d+)(-[\\w-]*)?\\.jfr", "^FLR"),
    CLUSTER_LOGS("logs", "\\d{3,}-.+", ""),
    REPRODUCTION_FILE("", "reproduction\\.json", "^\\s*\\{\\s*\"schema\"\\s*:\\s*1\\b"),
    REPRODUCTION_PAGE("", "report\\.html", "<title>ReachBench reproduction</title>"),
    ANALYSIS_FILE("", "analysis\\.json", "\"schema\"\\s*:\\s*1\\b"),

    SPEED("", "speed\\.json", "^\\s*\\{\\s*\"schema\"\\s*:\\s*\\d");

    /** What is made from {@code results.json}. */
    public static final List<ResultKind> REPORT = List.of(PAGE, TABLE, HISTOGRAM);

    /** All that a run, a comparison or a sweep leaves. */
    public static final List<ResultKind> RUN = List.of(RESULTS, PAGE, TABLE, HISTOGRAM, RECORDING, CLUSTER_LOGS);

    /** What a reproduction works out from the results in its subfolders. */
    public static final List<ResultKind> REPRODUCTION = List.of(REPRODUCTION_FILE, REPRODUCTION_PAGE);

    public static final List<ResultKind> ANALYSIS = List.of(ANALYSIS_FILE, PAGE);

    private final String subfolder;
    private final Pattern names;
    private final Pattern signature;

    ResultKind(String subfolder, String names, String signature) {
        this.subfolder = subfolder;
        this.names = Pattern.compile(names);
        this.signature = Pattern.compile(signature);
    }

    /**
     * Those of these kinds that the folder holds, in a fixed order.
     *
     * @throws io.reachbench.api.BadInputException if something that is not ours has one of their names
     */
    public static List<Path> find(Path folder, List<ResultKind> kinds) throws IOException {
        List<Path> found = new ArrayList<>();
        for (ResultKind kind : kinds) {
            found.addAll(kind.find(folder));
        }
        return found;
    }

    private List<Path> find(Path folder) throws IOException {
        Path place = folder.resolve(subfolder);
        if (!Files.isDirectory(place)) {
            // Most commands start no cluster, and so have no use for that name.
            if (this != CLUSTER_LOGS && Files.exists(place, LinkOption.NOFOLLOW_LINKS)) {
                throw EarlierFiles.notOurs(place);
            }
            return List.of();
        }
        List<Path> named;
        try (Stream<Path> entries = Files.list(place)) {
            named = entries.filter(entry ->
                            names.matcher(String.valueOf(entry.getFileName())).matches())
                    .sorted()
                    .toList();
        }
        if (this == CLUSTER_LOGS) {
            return named.stream()
                    .filter(entry -> Files.exists(entry.resolve("lock")))
                    .toList();
        }
        for (Path file : named) {
            if (!Files.isRegularFile(file) || (Files.size(file) > 0 && !EarlierFiles.hasSignature(file, signature))) {
                throw EarlierFiles.notOurs(file);
            }
        }
        return named;
    }
}
