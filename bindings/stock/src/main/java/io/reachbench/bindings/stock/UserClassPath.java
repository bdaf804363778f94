package io.reachbench.bindings.stock;

import io.reachbench.api.BadInputException;
import io.reachbench.api.Binding;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Modifier;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.concurrent.Callable;
import java.util.stream.Stream;

/**
 * The jars and directories of {@code -cp}. Their classes see the JDK, each other and {@code io.reachbench.api}, and
 * nothing else of ours, so their Netty or RocksDB may be of any version.
 */
public final class UserClassPath {
    private static final String API = Binding.class.getPackageName() + ".";

    private final List<URL> entries;

    private UserClassPath(List<URL> entries) {
        this.entries = entries;
    }

    /**
     * Reads class paths as {@code java} does, except that a directory also stands for the jars in it, and that a
     * file name may hold any glob. Throws {@link BadInputException} for an entry that names nothing.
     */
    public static UserClassPath of(List<String> classPaths) {
        return new UserClassPath(classPaths.stream()
                .flatMap(classPath -> Arrays.stream(classPath.split(File.pathSeparator, -1)))
                .filter(entry -> !entry.isEmpty())
                .flatMap(entry -> expand(entry).stream())
                .distinct()
                .toList());
    }

    /** The bindings that these entries register for {@link ServiceLoader}. */
    public List<Binding> bindings() {
        return load("binding", () -> registered(Binding.class, loader(List.of())));
    }

    /**
     * The implementations that these entries register, and those without a package in their directories. The latter let a
     * plug-in be one file.
     */
    public <T> List<T> plugins(Class<T> type, String what) {
        return load(what, () -> {
            ClassLoader loader = loader(List.of());
            List<T> found = new ArrayList<>(registered(type, loader));
            for (String name : unpackagedClassesThatName(type)) {
                Class<?> candidate = Class.forName(name, false, loader);
                if (type.isAssignableFrom(candidate)
                        && !Modifier.isAbstract(candidate.getModifiers())
                        && found.stream().noneMatch(known -> known.getClass() == candidate)) {
                    found.add(type.cast(candidate.getConstructor().newInstance()));
                }
            }
            return found;
        });
    }

    /** Other classes are not loaded, since they may need libraries that are not there. */
    private List<String> unpackagedClassesThatName(Class<?> type) throws IOException {
        List<String> names = new ArrayList<>();
        for (Path directory : entries().stream().filter(Files::isDirectory).toList()) {
            for (Path file : matches(directory, "*.class")) {
                String name = String.valueOf(file.getFileName()).replaceFirst("\\.class$", "");
                if (!name.contains("$")
                        && Files.readString(file, StandardCharsets.ISO_8859_1)
                                .contains(type.getName().replace('.', '/'))) {
                    names.add(name);
                }
            }
        }
        return names;
    }

    private static <T> List<T> registered(Class<T> type, ClassLoader loader) {
        return ServiceLoader.load(type, loader).stream()
                .map(ServiceLoader.Provider::get)
                .toList();
    }

    private static <T> List<T> load(String what, Callable<List<T>> search) {
        try {
            return search.call();
        } catch (NoSuchMethodException | IllegalAccessException e) {
            throw new BadInputException(
                    "-cp: a " + what + " must be a public class with a public constructor: " + e.getMessage(), e);
        } catch (Exception | ServiceConfigurationError | LinkageError e) {
            Throwable cause = e.getCause();
            String reason = e.getMessage() == null && cause != null && cause.getStackTrace().length > 0
                    ? cause + " in " + cause.getStackTrace()[0]
                    : e.getMessage() + (cause == null ? "" : ": " + cause);
            throw new BadInputException("-cp: cannot load a " + what + ": " + reason, e);
        }
    }

    /** The jars and directories, as absolute paths with wildcards expanded. */
    public List<Path> entries() {
        return entries.stream().map(url -> Path.of(URI.create(url.toString()))).toList();
    }

    /** Whether these entries themselves hold the class. */
    public boolean holds(String className) {
        try (URLClassLoader own = new URLClassLoader(entries.toArray(URL[]::new), null)) {
            return own.findResource(className.replace('.', '/') + ".class") != null;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A new loader for these entries, which falls back on the jars that hold {@code ownClasses}. */
    ClassLoader loader(List<Class<?>> ownClasses) {
        Stream<URL> fallbacks = ownClasses.stream()
                .map(type -> type.getProtectionDomain().getCodeSource().getLocation());
        URL[] all = Stream.concat(entries.stream(), fallbacks).toArray(URL[]::new);
        return new URLClassLoader("-cp", all, ClassLoader.getPlatformClassLoader()) {
            @Override
            protected Class<?> findClass(String name) throws ClassNotFoundException {
                return name.startsWith(API) ? Binding.class.getClassLoader().loadClass(name) : super.findClass(name);
            }
        };
    }

    private static List<URL> expand(String entry) {
        try {
            List<URL> urls = new ArrayList<>();
            for (Path path : paths(Path.of(entry))) {
                urls.add(path.toUri().toURL());
            }
            if (urls.isEmpty()) {
                throw new BadInputException("-cp " + entry + ": there is no such file or directory");
            }
            return urls;
        } catch (IOException | IllegalArgumentException e) {
            throw new BadInputException("-cp " + entry + ": " + e.getMessage(), e);
        }
    }

    private static List<Path> paths(Path path) throws IOException {
        if (Files.isDirectory(path)) {
            return Stream.concat(Stream.of(path), matches(path, "*.{jar,JAR}").stream())
                    .toList();
        }
        if (Files.exists(path)) {
            return List.of(path);
        }
        Path directory = path.toAbsolutePath().getParent();
        return directory != null && Files.isDirectory(directory)
                ? matches(directory, String.valueOf(path.getFileName()))
                : List.of();
    }

    private static List<Path> matches(Path directory, String glob) throws IOException {
        List<Path> found = new ArrayList<>();
        try (var listing = Files.newDirectoryStream(directory, glob)) {
            listing.forEach(found::add);
        }
        found.sort(null);
        return found;
    }
}
