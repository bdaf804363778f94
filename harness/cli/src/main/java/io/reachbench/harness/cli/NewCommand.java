package io.reachbench.harness.cli;

import io.reachbench.api.BadInputException;
import io.reachbench.api.Binding;
import io.reachbench.api.CachePolicy;
import io.reachbench.bindings.rack.ProgramLibrary;
import io.reachbench.harness.remote.ShellWords;
import io.reachbench.text.FileErrors;
import io.reachbench.text.PluginCalls;
import io.reachbench.text.UserText;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.ServiceLoader;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "new",
        description = "Write a small working design, cache policy or binding to start from.",
        footer = {"", "Example:", "  ycsb new design mine"})
final class NewCommand extends Subcommand {
    enum Kind {
        DESIGN,
        POLICY,
        BINDING;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    @Parameters(index = "0", paramLabel = "KIND", description = "One of ${COMPLETION-CANDIDATES}.")
    Kind kind;

    @Parameters(index = "1", paramLabel = "NAME", description = "Lower-case letters, digits and underscores.")
    String name;

    @Option(names = "--out", paramLabel = "DIR", description = "A new or empty folder for it (default: NAME).")
    @Nullable
    Path out;

    @Override
    public Integer call() {
        requireFreeName();
        String type = capitalized(name) + capitalized(kind.toString());
        Map<String, String> files = new LinkedHashMap<>();
        files.put(type + ".java", template(kind + ".java.txt", type));
        if (kind == Kind.DESIGN) {
            files.put(name + ".p4", template("design.p4.txt", type));
        } else if (kind == Kind.BINDING) {
            files.put("META-INF/services/" + Binding.class.getName(), type + "\n");
        }
        Path folder = Objects.requireNonNullElse(out, Path.of(name));
        write(folder, files);

        ycsb.out.println("Wrote " + String.join(" and ", files.keySet()) + " in " + folder + ". To build and try it:");
        String path = ShellWords.quote(folder.toString());
        ycsb.out.println("  javac -cp \"$(bin/ycsb classpath)\" "
                + ShellWords.quote(folder.resolve(type + ".java").toString()));
        List<String> commands =
                switch (kind) {
                    case DESIGN -> List.of("verify " + name, "compare nocache farreach " + name);
                    case POLICY ->
                        List.of(
                                "verify farreach -p cache.policy=" + name,
                                "compare farreach farreach:cache.policy=" + name + " -p cache.preload=cold");
                    case BINDING -> List.of("run " + name + " --load -P workloads/workloada");
                };
        commands.forEach(command -> ycsb.out.println("  bin/ycsb " + command + " -cp " + path));
        return 0;
    }

    private void requireFreeName() {
        PluginCalls.requirePlainName(name, "a new " + kind);
        boolean taken = kind == Kind.POLICY
                ? ServiceLoader.load(CachePolicy.class).stream()
                        .anyMatch(policy -> policy.get().name().equals(name))
                : ycsb.catalog().find(name).isPresent()
                        || ProgramLibrary.BUNDLED.source(name + ".p4").isPresent();
        if (taken) {
            throw new BadInputException("the name " + name + " is taken by something bundled. Choose another");
        }
    }

    private String template(String file, String type) {
        try (InputStream in = Objects.requireNonNull(NewCommand.class.getResourceAsStream("templates/" + file))) {
            return UserText.decode(in.readAllBytes()).replace("@NAME@", name).replace("@CLASS@", type);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String capitalized(String word) {
        return Character.toUpperCase(word.charAt(0)) + word.substring(1);
    }

    private static void write(Path folder, Map<String, String> files) {
        try {
            try (Stream<Path> present = Files.list(Files.createDirectories(folder))) {
                if (present.findAny().isPresent()) {
                    throw new BadInputException(folder + " is not empty. Name another folder with --out");
                }
            }
            for (Map.Entry<String, String> file : files.entrySet()) {
                Path path = folder.resolve(file.getKey());
                Files.createDirectories(path.getParent());
                Files.writeString(path, file.getValue(), StandardOpenOption.CREATE_NEW);
            }
        } catch (IOException e) {
            throw new BadInputException("cannot write to " + folder + ": " + FileErrors.reason(e), e);
        }
    }
}
