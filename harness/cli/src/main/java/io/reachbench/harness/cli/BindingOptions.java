package io.reachbench.harness.cli;

import io.reachbench.api.BadInputException;
import io.reachbench.api.Binding;
import io.reachbench.api.Setting;
import io.reachbench.bindings.stock.StockBinding;
import io.reachbench.bindings.stock.UserClassPath;
import io.reachbench.harness.config.Catalog;
import io.reachbench.harness.experiment.InProcessRuntime;
import io.reachbench.harness.experiment.TrialRuntime;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** {@code -db} and {@code -cp}: finds the bindings that a command line names, among ours and the user's. */
final class BindingOptions {
    private static final Set<String> COMMANDS = Set.of("load", "run", "shell", "compare", "sweep", "properties");

    @Option(names = "-db", paramLabel = "CLASS", description = "Use this YCSB binding, a subclass of site.ycsb.DB.")
    @Nullable
    String dbClass;

    @Option(
            names = "-cp",
            paramLabel = "JARS",
            description = "Where your own or YCSB's bindings are: jars, directories or wildcards, joined by colons.")
    List<String> classPaths = new ArrayList<>();

    private final List<Binding> known;
    private final Supplier<List<String>> classPathsBeforeCommand;
    private final Interruption interruption;
    private final List<Binding> fromClassPath = new ArrayList<>();
    private @Nullable UserClassPath classPath;

    BindingOptions(Catalog installed, Supplier<List<String>> classPathsBeforeCommand, Interruption interruption) {
        known = new ArrayList<>(installed.bindings());
        this.classPathsBeforeCommand = classPathsBeforeCommand;
        this.interruption = interruption;
    }

    void addTo(picocli.CommandLine root) {
        root.getSubcommands().forEach((name, command) -> {
            if (COMMANDS.contains(name)) {
                command.addMixin("bindings", this);
            }
        });
    }

    /** The installed bindings, those registered on {@code -cp}, and the YCSB bindings named so far. */
    Catalog catalog() {
        var unused = classPath();
        return new Catalog(List.copyOf(known));
    }

    TrialRuntime inProcess() {
        return new InProcessRuntime(fromClassPath::contains, interruption::overdue);
    }

    /** The jars and directories of {@code -cp}. */
    List<Path> classPathEntries() {
        return classPath().entries();
    }

    /** Whether code from {@code -cp} may have run. */
    boolean hasUserCode() {
        return classPath != null && !classPath.entries().isEmpty();
    }

    /** Lets the property {@code db} stand for {@code -db}, unless that is given. */
    void useDb(String className) {
        if (dbClass == null && !className.isEmpty()) {
            dbClass = className;
        }
    }

    /** The binding of a command that runs one. As in YCSB, {@code -db} wins over the name. */
    Binding one(@Nullable String name) {
        if (dbClass != null) {
            return stock(name == null || find(name).isPresent() ? simpleName(dbClass) : name, dbClass);
        }
        if (name == null) {
            throw new BadInputException("name a binding, or give -db CLASS. The bindings are: "
                    + String.join(", ", catalog().names()));
        }
        return named(name);
    }

    /** The named bindings, and then that of {@code -db}. */
    List<Binding> several(List<String> names) {
        List<Binding> bindings = new ArrayList<>();
        names.forEach(name -> bindings.add(named(name)));
        if (dbClass != null) {
            bindings.add(stock(simpleName(dbClass), dbClass));
        }
        return bindings;
    }

    /** As {@link #several}, for runs that should each have fresh data. */
    List<Binding> compared(List<String> names, Consumer<String> warnings) {
        List<Binding> bindings = several(names);
        bindings.stream()
                .filter(StockBinding.class::isInstance)
                .forEach(
                        binding -> warnings.accept(
                                binding.name()
                                        + " runs on what its database holds: it is loaded once, never emptied, and keeps what the runs write."));
        return bindings;
    }

    private Binding named(String name) {
        String shortName = name.toLowerCase(Locale.ROOT);
        String className = StockBinding.shortNames().get(shortName);
        if (className != null && classPath().holds(className)) {
            // Whoever brings YCSB's rocksdb means that one and not ours.
            known.removeIf(binding -> binding.name().equals(shortName)
                    && !(binding instanceof StockBinding || fromClassPath.contains(binding)));
        }
        return find(name).orElseGet(() -> {
            if (className != null) {
                return stock(shortName, className);
            }
            return name.contains(".")
                    ? stock(simpleName(name), name)
                    : catalog().binding(name);
        });
    }

    private Optional<Binding> find(String name) {
        return catalog().bindings().stream()
                .filter(binding -> binding.name().equalsIgnoreCase(name))
                .findFirst();
    }

    private Binding stock(String name, String className) {
        List<Setting<?>> general =
                Catalog.general().values().stream().flatMap(List::stream).toList();
        return add(new StockBinding(name, className, classPath(), general));
    }

    private Binding add(Binding binding) {
        if (find(binding.name()).isPresent()) {
            throw new BadInputException("two bindings are named '" + binding.name() + "'");
        }
        known.add(binding);
        return binding;
    }

    private UserClassPath classPath() {
        UserClassPath loaded = classPath;
        if (loaded == null) {
            loaded = UserClassPath.of(Stream.concat(classPathsBeforeCommand.get().stream(), classPaths.stream())
                    .toList());
            classPath = loaded;
            loaded.bindings().forEach(binding -> fromClassPath.add(add(binding)));
        }
        return loaded;
    }

    private static String simpleName(String className) {
        return className.substring(className.lastIndexOf('.') + 1);
    }
}
