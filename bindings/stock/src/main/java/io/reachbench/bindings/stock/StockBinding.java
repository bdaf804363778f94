package io.reachbench.bindings.stock;

import io.reachbench.api.BadInputException;
import io.reachbench.api.Binding;
import io.reachbench.api.Dataset;
import io.reachbench.api.Deployment;
import io.reachbench.api.RunFailedException;
import io.reachbench.api.Session;
import io.reachbench.api.Setting;
import io.reachbench.api.Settings;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.HdrHistogram.Histogram;
import site.ycsb.DB;

/** A {@code site.ycsb.DB} as one of our bindings. As in YCSB, each client thread gets an instance of its own. */
public final class StockBinding implements Binding {
    /** A {@code DB} declares nothing, so any property may be meant for it. */
    private static final Setting<String> ANY = Setting.family("", "Every property given is passed to the binding.");

    private static final String OLD_BASE_CLASS = "com.yahoo.ycsb.DB";

    private final String name;
    private final Class<?> type;
    private final ClassLoader loader;
    private final List<Setting<?>> general;

    /** YCSB's {@code Measurements} cannot be used before a session has given it the properties. */
    private volatile boolean opened;

    /** One row of what the binding measured itself. */
    public record Measured(String section, String name, Number value) {}

    /**
     * Throws {@link BadInputException} if the class path has no such {@code DB}.
     *
     * @param general the properties that the harness declares
     */
    public StockBinding(String name, String className, UserClassPath classPath, List<Setting<?>> general) {
        this.name = name;
        this.general = general;
        // YCSB's core comes from the user's jars if it is among them. Its Measurements class needs HdrHistogram.
        loader = classPath.loader(List.of(StockSession.class, DB.class, Histogram.class));
        type = load(className);
    }

    /** The classes that YCSB's launcher knows by a short name, such as {@code redis}. */
    public static Map<String, String> shortNames() {
        Properties names = new Properties();
        try (InputStream in = StockBinding.class.getResourceAsStream("short-names.properties")) {
            names.load(in);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return names.stringPropertyNames().stream().collect(Collectors.toMap(name -> name, names::getProperty));
    }

    /** What the class was called before YCSB 0.17.0. */
    public static String oldName(String className) {
        return className.replaceFirst("^site\\.ycsb\\.", "com.yahoo.ycsb.");
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public String summary() {
        return "The YCSB binding " + type.getName() + ".";
    }

    @Override
    public List<Setting<?>> settings() {
        return List.of(ANY);
    }

    @Override
    public Deployment deploy(Settings settings, Dataset dataset, Consumer<String> warnings) {
        Properties properties = StockProperties.of(settings, general);
        properties.setProperty("db", type.getName());
        return new Deployment() {
            @Override
            public void beginPhase(boolean load) {
                properties.setProperty("dotransactions", Boolean.toString(!load));
                onMeasurements("clear", List.of());
            }

            @Override
            public Session connect(int thread, int window) {
                return open(properties);
            }

            @Override
            public Map<String, String> facts() {
                return Map.of("class", type.getName());
            }
        };
    }

    @Override
    public void erase(Settings settings) {
        throw new BadInputException(
                name + " is a YCSB binding, whose database ReachBench never erases. Empty it with its own tools");
    }

    /** What the binding reported to YCSB's {@code Measurements} in the latest phase. */
    public List<Measured> measured() {
        List<Measured> rows = new ArrayList<>();
        BiConsumer<List<String>, Number> add =
                (names, value) -> rows.add(new Measured(names.get(0), names.get(1), value));
        onMeasurements("export", List.of(BiConsumer.class), add);
        return rows;
    }

    private void onMeasurements(String method, List<Class<?>> types, Object... arguments) {
        if (!opened) {
            return;
        }
        try {
            loader.loadClass(StockMeasurements.class.getName())
                    .getMethod(method, types.toArray(Class<?>[]::new))
                    .invoke(null, arguments);
        } catch (ReflectiveOperationException e) {
            throw new RunFailedException(
                    "cannot " + method + " the measurements of " + name + ": " + StockSession.describe(e), e);
        }
    }

    private Class<?> load(String className) {
        try {
            Class<?> found = Class.forName(className, false, loader);
            for (Class<?> parent = found; parent != null; parent = parent.getSuperclass()) {
                if (parent.getName().equals(OLD_BASE_CLASS)) {
                    throw tooOld(className);
                }
            }
            if (!loader.loadClass(DB.class.getName()).isAssignableFrom(found)
                    || Modifier.isAbstract(found.getModifiers())) {
                throw new BadInputException(className + " is not a concrete subclass of " + DB.class.getName());
            }
            return found;
        } catch (ClassNotFoundException e) {
            String oldName = oldName(className);
            if (loader.getResource(oldName.replace('.', '/') + ".class") != null) {
                throw tooOld(oldName);
            }
            throw new BadInputException(
                    "cannot find " + className + ". Name the binding's jars with -cp, such as -cp YCSB/" + name
                            + "-binding/lib",
                    e);
        } catch (LinkageError e) {
            throw String.valueOf(e.getMessage()).contains("com/yahoo/ycsb/")
                    ? tooOld(className)
                    : linkFailure(className, e);
        }
    }

    private Session open(Properties properties) {
        // Libraries find their drivers and configuration files through this loader.
        Thread.currentThread().setContextClassLoader(loader);
        try {
            Session session = (Session) loader.loadClass(StockSession.class.getName())
                    .getConstructor(Class.class, Properties.class)
                    .newInstance(type, properties);
            opened = true;
            return session;
        } catch (ReflectiveOperationException e) {
            Throwable cause = e;
            while (cause instanceof InvocationTargetException wrapper && wrapper.getCause() != null) {
                cause = wrapper.getCause();
            }
            if (cause instanceof NoClassDefFoundError missing) {
                throw linkFailure(type.getName(), missing);
            }
            throw new RunFailedException(name + " did not start: " + StockSession.describe(cause), cause);
        }
    }

    private static BadInputException linkFailure(String className, LinkageError e) {
        return new BadInputException("cannot load " + className + ": " + e + ". Are all its libraries on -cp?", e);
    }

    private static BadInputException tooOld(String className) {
        return new BadInputException(
                className + " was built for a YCSB older than 0.17.0, whose package was"
                        + " com.yahoo.ycsb. Use its release for 0.17.0 or later, or recompile it with site.ycsb in its imports");
    }
}
