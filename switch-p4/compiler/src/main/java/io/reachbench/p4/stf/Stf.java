package io.reachbench.p4.stf;

import io.reachbench.p4.compiler.CompiledProgram;
import io.reachbench.p4.compiler.diagnostics.P4Exception;
import io.reachbench.p4.compiler.syntax.SourceFile;
import io.reachbench.p4.runtime.Pipeline;
import io.reachbench.p4.runtime.Program;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Runs one test on a fresh pipeline. As in p4c, order matters among the packets of a port but not between ports. */
public final class Stf {
    private static final int MAX_FILE_BYTES = 16 << 20;
    private static final int MAX_OUTPUT_BYTES = 64 << 20;
    private static final int BYTES_PER_PACKET_KEPT = 64;
    private static final int MAX_DIGITS_WITHOUT_HINT = 16;
    private static final long SEED = 1;

    private final String name;
    private final Pipeline pipeline;
    private final Consumer<String> trace;
    private final Map<Integer, Port> ports = new TreeMap<>();
    private final Map<Integer, List<Pipeline.Replica>> groups = new HashMap<>();
    private final List<StfCommand.CreateNode> nodes = new ArrayList<>();
    private int packetsIn;
    private int packetsOut;
    private long outputBytes;

    /** Each failure is a message, {@code file:line: what differed}. */
    public record Result(int packetsIn, int packetsOut, List<String> failures) {
        public boolean passed() {
            return failures.isEmpty();
        }
    }

    private record Expected(int line, StfCommand.Expect packet) {}

    /** {@code line} is that of the packet which caused this one. */
    private record Received(int line, String hex) {}

    private static final class Port {
        final List<Expected> expected = new ArrayList<>();
        final List<Received> received = new ArrayList<>();
        boolean takesAnything;
    }

    private Stf(String name, Program program, Consumer<String> trace) {
        this.name = name;
        this.trace = trace;
        pipeline = program.instantiate(new SplittableRandom(SEED));
    }

    /**
     * Runs the test in a file. The {@code random} extern has a fixed seed, so a test's result never varies.
     *
     * @throws P4Exception if the file is missing or malformed, or names something that the program does not have
     */
    public static Result run(Program program, Path file) {
        return run(program, file.toString(), read(file));
    }

    /** Runs a test given as text, which messages will call {@code name}. */
    public static Result run(Program program, String name, String text) {
        return run(program, name, text, line -> {});
    }

    /** Runs the test in a file, and reports what happens to each packet. */
    public static Result trace(CompiledProgram program, Path file, Consumer<String> lines) {
        return run(program.traced(line -> lines.accept("  " + line)), file.toString(), read(file), lines);
    }

    private static String read(Path file) {
        String tooLong = file + ":1: unsupported: more than " + MAX_FILE_BYTES + " bytes in a test";
        return SourceFile.readText(file, MAX_FILE_BYTES, tooLong);
    }

    private static Result run(Program program, String name, String text, Consumer<String> trace) {
        Stf test = new Stf(name, program, trace);
        List<String> lines = text.lines().toList();
        for (int i = 0; i < lines.size(); i++) {
            int line = i + 1;
            try {
                StfReader.read(lines.get(i)).ifPresent(command -> test.execute(line, command));
            } catch (IllegalArgumentException e) {
                throw new P4Exception(test.at(line) + e.getMessage(), false);
            } catch (UnsupportedOperationException e) {
                throw new P4Exception(test.at(line) + "unsupported: " + e.getMessage(), true);
            }
        }
        List<String> failures = new ArrayList<>();
        test.ports.forEach((number, port) -> test.compare(number, port, failures));
        return new Result(test.packetsIn, test.packetsOut, List.copyOf(failures));
    }

    private void execute(int line, StfCommand command) {
        if (command instanceof StfCommand.Packet packet) {
            byte[] frame = HexFormat.of().parseHex(packet.hex());
            packetsIn++;
            int sent = packetsOut;
            trace.accept(at(line) + "port " + packet.port() + " receives " + packet.hex());
            pipeline.process(
                    packet.port(), frame, frame.length, (port, out, length) -> receive(line, port, out, length));
            if (packetsOut == sent) {
                trace.accept("  dropped");
            }
        } else if (command instanceof StfCommand.Expect expect) {
            port(expect.port()).expected.add(new Expected(line, expect));
        } else if (command instanceof StfCommand.ExpectAnything anything) {
            port(anything.port()).takesAnything = true;
        } else if (command instanceof StfCommand.Add add) {
            StfEntries.add(pipeline.table(add.table()), add);
        } else if (command instanceof StfCommand.SetDefault set) {
            StfEntries.setDefault(pipeline.table(set.table()), set.action());
        } else if (command instanceof StfCommand.Mirror mirror) {
            pipeline.mirror(mirror.session(), mirror.port());
        } else if (command instanceof StfCommand.CreateGroup create) {
            pipeline.multicast(create.group(), List.of());
            groups.put(create.group(), new ArrayList<>());
        } else if (command instanceof StfCommand.CreateNode node) {
            nodes.add(node);
        } else if (command instanceof StfCommand.Associate associate) {
            associate(associate.group(), associate.node());
        }
    }

    private void associate(int group, int handle) {
        List<Pipeline.Replica> replicas = groups.get(group);
        if (replicas == null || handle >= nodes.size()) {
            throw new IllegalArgumentException(
                    (replicas == null ? "group " + group : "node " + handle) + " has not been created");
        }
        StfCommand.CreateNode node = nodes.get(handle);
        new TreeSet<>(node.ports()).forEach(port -> replicas.add(new Pipeline.Replica(port, node.replicaId())));
        pipeline.multicast(group, replicas);
    }

    private void receive(int line, int port, byte[] frame, int length) {
        packetsOut++;
        outputBytes += length + BYTES_PER_PACKET_KEPT;
        if (outputBytes > MAX_OUTPUT_BYTES) {
            throw new UnsupportedOperationException("more than " + MAX_OUTPUT_BYTES + " bytes of output");
        }
        String hex = HexFormat.of().formatHex(frame, 0, length);
        trace.accept("  port " + port + " sends " + hex);
        port(port).received.add(new Received(line, hex));
    }

    private Port port(int number) {
        return ports.computeIfAbsent(number, unused -> new Port());
    }

    private void compare(int number, Port port, List<String> failures) {
        for (int i = 0; i < port.expected.size(); i++) {
            Expected expected = port.expected.get(i);
            String found = i < port.received.size() ? port.received.get(i).hex() : null;
            if (found == null || !matches(expected.packet(), found)) {
                failures.add(at(expected.line()) + "port " + number + " sent " + (found == null ? "nothing" : found)
                        + ", expected " + expected.packet().pattern()
                        + (expected.packet().exactLength() ? "$" : "")
                        + (found == null ? "" : hint(expected.packet().pattern(), found)));
            }
        }
        for (int i = port.expected.size(); i < port.received.size() && !port.takesAnything; i++) {
            Received extra = port.received.get(i);
            failures.add(at(extra.line()) + "port " + number + " sent " + extra.hex() + ", expected nothing");
        }
    }

    private static boolean matches(StfCommand.Expect expected, String hex) {
        String pattern = expected.pattern();
        return matchingDigits(pattern, hex) == pattern.length()
                && (!expected.exactLength() || hex.length() == pattern.length());
    }

    private static String hint(String pattern, String hex) {
        return hex.length() > MAX_DIGITS_WITHOUT_HINT
                ? "; they differ at byte " + matchingDigits(pattern, hex) / 2
                : "";
    }

    /** The number of leading digits that fit the pattern. */
    private static int matchingDigits(String pattern, String hex) {
        int shared = Math.min(pattern.length(), hex.length());
        return IntStream.range(0, shared)
                .filter(i -> pattern.charAt(i) != '*' && pattern.charAt(i) != hex.charAt(i))
                .findFirst()
                .orElse(shared);
    }

    private String at(int line) {
        return name + ":" + line + ": ";
    }
}
