package io.reachbench.harness.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.tools.ToolProvider;

/** Compiles a user's code. */
final class Javac {
    private Javac() {}

    /** Compiles one class into {@code classes}, against the jars that hold {@code libraries} and nothing else. */
    static void compile(String source, Path classes, Class<?>... libraries) throws IOException {
        Matcher name = Pattern.compile("class (\\w+)").matcher(source);
        assertThat(name.find()).isTrue();
        Path file = Files.writeString(Files.createDirectories(classes).resolve(name.group(1) + ".java"), source);
        String classPath = Stream.concat(
                        Stream.of(classes), Stream.of(libraries).map(Javac::jarOf))
                .map(Path::toString)
                .collect(Collectors.joining(File.pathSeparator));
        ByteArrayOutputStream errors = new ByteArrayOutputStream();
        int status = ToolProvider.getSystemJavaCompiler()
                .run(null, null, errors, "-cp", classPath, "-d", classes.toString(), file.toString());
        assertThat(status).as(errors.toString(UTF_8)).isZero();
    }

    static Path jarOf(Class<?> type) {
        return Path.of(java.net.URI.create(
                type.getProtectionDomain().getCodeSource().getLocation().toString()));
    }
}
