package io.reachbench.harness.cli;

import io.reachbench.api.BadInputException;
import io.reachbench.api.Binding;
import io.reachbench.bindings.stock.StockBinding;
import io.reachbench.bindings.stock.UserClassPath;
import io.reachbench.harness.config.Catalog;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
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
    private @Nullable UserClassPath classPath;

    BindingOptions(Catalog installed) {
        known = new ArrayList<>(installed.bindings());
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

    /** The jars and directories of {@code -cp}. */
    List<Path> classPathEntries() {
        return classPath().entries();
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
                .forEach(binding -> warnings.accept(binding.name()
                        + " runs on whatever its database already holds, and what it writes is left there."));
        return bindings;
    }

    private Binding named(String name) {
        return find(name).orElseGet(() -> {
            String className = StockBinding.shortNames().get(name);
            if (className != null) {
                return stock(name, className);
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
        return add(new StockBinding(name, className, classPath()));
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
            loaded = UserClassPath.of(classPaths);
            classPath = loaded;
            loaded.bindings().forEach(this::add);
        }
        return loaded;
    }

    private static String simpleName(String className) {
        return className.substring(className.lastIndexOf('.') + 1);
    }
}
