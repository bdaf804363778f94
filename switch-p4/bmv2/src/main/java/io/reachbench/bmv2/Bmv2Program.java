package io.reachbench.bmv2;

import io.reachbench.api.BadInputException;
import io.reachbench.api.RunFailedException;
import io.reachbench.process.ChildProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A program as p4c compiles it for BMv2. {@code warnings} is all that p4c printed: nothing for a clean program. */
public record Bmv2Program(String json, Schema schema, String warnings) {
    private static final String MAIN = "reachbench-main.p4";
    private static final String OUTPUT = "program.json";

    /** An exit status above this says that a signal ended the process. */
    private static final int SIGNALLED = 128;

    /**
     * Runs p4c.
     *
     * @param file an absolute path, or the name of a file in the library
     * @param directories searched for included files before the library
     * @param library the text of files that may be included, by name
     * @throws BadInputException with p4c's message, if it refuses the program
     */
    public static Bmv2Program compile(
            String file, Map<String, String> defines, List<Path> directories, Map<String, String> library) {
        try (ToolDirectory files = new ToolDirectory()) {
            for (Map.Entry<String, String> included : library.entrySet()) {
                files.write(included.getKey(), included.getValue());
            }
            files.write(MAIN, main(file, defines));
            List<String> arguments = new ArrayList<>();
            for (Path directory : directories) {
                // A link, so that the user's path does not reach p4c's shell.
                String link = "include-" + arguments.size();
                Files.createSymbolicLink(files.directory().resolve(link), directory.toAbsolutePath());
                arguments.addAll(List.of("-I", link));
            }
            arguments.addAll(List.of("-I", ".", "-o", OUTPUT, MAIN));
            ChildProcess.Result result = Tool.P4C.run(files.directory(), arguments);
            if (result.status() > SIGNALLED) {
                throw new RunFailedException(
                        ("signal " + (result.status() - SIGNALLED) + " ended p4c\n" + result.output()).strip());
            } else if (result.status() != 0) {
                throw new BadInputException("p4c refuses " + file + ":\n" + result.output());
            }
            String json = Files.readString(files.directory().resolve(OUTPUT));
            return new Bmv2Program(json, new Schema(json), result.output());
        } catch (IOException e) {
            throw ToolDirectory.failure(e);
        }
    }

    /** p4c hands its arguments to a shell, so the user's path and macros reach it in a file. */
    static String main(String file, Map<String, String> defines) {
        if (file.matches("(?s).*[\"\\n\\r].*")) {
            throw new BadInputException("p4c cannot read a file whose path has a quote or a line break: " + file);
        }
        StringBuilder text = new StringBuilder();
        defines.forEach((name, value) -> {
            if (!name.matches("\\w+") || value.matches("(?s).*([\\n\\r].*|\\\\)")) {
                throw new BadInputException("the macro " + name + " needs a plain name and a value of one line");
            }
            text.append("#define ").append(name).append(' ').append(value).append('\n');
        });
        return text.append("#include \"").append(file).append("\"\n").toString();
    }
}
