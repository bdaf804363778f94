package io.reachbench.harness.interop;

import io.reachbench.api.BadInputException;
import io.reachbench.api.Binding;
import io.reachbench.api.CachePolicy;
import io.reachbench.api.Design;
import io.reachbench.api.TraceFormat;
import io.reachbench.bindings.stock.StockBinding;
import io.reachbench.bindings.stock.UserClassPath;
import io.reachbench.client.trace.TraceFormats;
import io.reachbench.harness.config.Catalog;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Finds the bindings that a command line names: ours, those registered on {@code -cp}, and YCSB's. */
public final class BindingFinder {
    private final List<Binding> known;
    private final List<Binding> registeredByUser = new ArrayList<>();
    private final UserClassPath classPath;
    private final List<Path> pluginPath;
    private @Nullable String dbClass;

    /** @param dbClass what {@code -db} names */
    public BindingFinder(Catalog installed, List<String> classPaths, @Nullable String dbClass) {
        this.dbClass = dbClass;
        known = new ArrayList<>(installed.bindings());
        classPath = UserClassPath.of(classPaths);
        List<Design> designs = classPath.plugins(Design.class, "design");
        List<CachePolicy> policies = classPath.plugins(CachePolicy.class, "policy");
        List<TraceFormat> formats = classPath.plugins(TraceFormat.class, "trace format");
        TraceFormats.install(formats);
        pluginPath = designs.isEmpty() && policies.isEmpty() && formats.isEmpty() ? List.of() : classPath.entries();
        if (!pluginPath.isEmpty()) {
            List<String> bundled = new Catalog(Catalog.fromPlugins(List.of(), List.of())).names();
            known.removeIf(binding -> bundled.contains(binding.name()));
            Catalog.fromPlugins(designs, policies).forEach(this::add);
        }
        classPath.bindings().forEach(binding -> registeredByUser.add(add(binding)));
    }

    /** The installed bindings, those registered on {@code -cp}, and the YCSB bindings named so far. */
    public Catalog catalog() {
        return new Catalog(List.copyOf(known), pluginPath);
    }

    /** The jars and directories of {@code -cp}. */
    public List<Path> classPathEntries() {
        return classPath.entries();
    }

    public boolean isRegisteredByUser(Binding binding) {
        return registeredByUser.contains(binding);
    }

    /** Lets the property {@code db} stand for {@code -db}, unless that is given. */
    public void useDb(String className) {
        if (dbClass == null && !className.isEmpty()) {
            dbClass = className;
        }
    }

    /** The binding of a command that runs one. As in YCSB, {@code -db} wins over the name. */
    public Binding one(@Nullable String name) {
        if (dbClass != null) {
            if (name != null && dbClass.equals(StockBinding.shortNames().get(name))) {
                forgetBundled(name);
            }
            return stock(name == null || catalog().find(name).isPresent() ? simpleName(dbClass) : name, dbClass);
        }
        if (name == null) {
            throw new BadInputException("name a binding, or give -db CLASS. The bindings are: "
                    + String.join(", ", catalog().names()));
        }
        return named(name);
    }

    /** The bindings of a comparison: the named ones, and then that of {@code -db}. */
    public List<Binding> several(List<String> names, Consumer<String> warnings) {
        List<Binding> bindings = new ArrayList<>();
        names.forEach(name -> bindings.add(named(name)));
        if (dbClass != null) {
            bindings.add(stock(simpleName(dbClass), dbClass));
        }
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
        if (className != null && (classPath.holds(className) || classPath.holds(StockBinding.oldName(className)))) {
            forgetBundled(shortName);
        }
        return catalog().find(name).orElseGet(() -> {
            if (className != null) {
                return stock(shortName, className);
            }
            return name.contains(".")
                    ? stock(simpleName(name), name)
                    : catalog().binding(name);
        });
    }

    /** A user who brings YCSB's redis or rocksdb means that one, not ours. */
    private void forgetBundled(String name) {
        known.removeIf(binding -> binding.name().equals(name)
                && !(binding instanceof StockBinding || registeredByUser.contains(binding)));
    }

    private Binding stock(String name, String className) {
        return add(new StockBinding(name, className, classPath, Catalog.declaredFor(List.of(), List.of())));
    }

    private Binding add(Binding binding) {
        if (catalog().find(binding.name()).isPresent()) {
            throw new BadInputException("two bindings are named '" + binding.name() + "'");
        }
        known.add(binding);
        return binding;
    }

    private static String simpleName(String className) {
        return className.substring(className.lastIndexOf('.') + 1);
    }
}
