package io.reachbench.p4.stf;

import io.reachbench.api.RunFailedException;
import io.reachbench.p4.compiler.CompiledProgram;
import io.reachbench.p4.compiler.syntax.P4Exception;
import io.reachbench.p4.compiler.syntax.SourceFile;
import io.reachbench.p4.runtime.Pipeline;
import io.reachbench.p4.runtime.Program;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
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
    private static final Set<String> UNSUPPORTED = Set.of(
            "no_packet",
            "remove",
            "mirroring_add_mc",
            "mirroring_delete",
            "mirroring_get",
            "mc_mgrp_destroy",
            "mc_node_update",
            "mc_node_dissociate",
            "mc_node_destroy",
            "register_read",
            "register_write",
            "register_reset",
            "counter_read",
            "counter_write");

    private final String name;
    private final Pipeline pipeline;
    private final Consumer<String> trace;
    private final Map<Integer, Port> ports = new TreeMap<>();
    private final Map<Integer, List<Pipeline.Replica>> groups = new HashMap<>();
    /** The copies that each multicast node makes. Nodes are numbered from zero in the order of their creation. */
    private final List<List<Pipeline.Replica>> nodes = new ArrayList<>();

    private final List<String> failedChecks = new ArrayList<>();
    private final StfReports reports = new StfReports(this::report);
    private long nanos;
    private int packetsIn;
    private int packetsOut;
    private long outputBytes;

    /** Each failure is a message, {@code file:line: what differed}. */
    public record Result(int packetsIn, int packetsOut, List<String> failures) {
        public boolean passed() {
            return failures.isEmpty();
        }
    }

    /** {@code *} stands for any digit. Unless {@code exactLength}, the packet may go on after the pattern. */
    private record Expected(int line, String pattern, boolean exactLength) {}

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
        pipeline.setClock(() -> nanos);
        pipeline.listen(reports);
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
                test.execute(line, new StfReader(lines.get(i)));
            } catch (IllegalArgumentException e) {
                throw new P4Exception(test.at(line) + e.getMessage(), false);
            } catch (UnsupportedOperationException e) {
                throw new P4Exception(test.at(line) + "unsupported: " + e.getMessage(), true);
            }
        }
        List<String> failures = test.failedChecks;
        test.ports.forEach((number, port) -> test.compare(number, port, failures));
        return new Result(test.packetsIn, test.packetsOut, List.copyOf(failures));
    }

    private void execute(int line, StfReader words) {
        String verb = words.hasNext() ? words.next().toLowerCase(Locale.ROOT) : "wait";
        if (UNSUPPORTED.contains(verb)) {
            throw new UnsupportedOperationException("the command " + verb);
        }
        switch (verb) {
            case "wait" -> nanos += words.hasNext() ? 1000L * words.lastInteger() : 0;
            case "packet" -> send(line, words.integer(), words.packet());
            case "expect" -> expect(line, port(words.integer()), words.pattern());
            case "check_counter" -> check(line, CounterCheck.read(words).failure(pipeline));
            case "expect_digest" -> check(line, reports.expectDigest(words));
            case "expect_log" -> check(line, reports.expectLog(words));
            case "expect_idle" -> check(line, StfReports.expectIdle(pipeline, words));
            case "add" -> StfEntries.add(pipeline, words);
            case "setdefault" -> StfEntries.setDefault(pipeline, words);
            case "mirroring_add" -> pipeline.mirror(words.integer(), words.lastInteger());
            case "mc_mgrp_create" -> createGroup(words.lastInteger());
            case "mc_node_create" -> createNode(words.integer(), words);
            case "mc_node_associate" -> associate(words.integer(), words.lastInteger());
            default -> {
                if (!StfExterns.execute(pipeline, verb, words)) {
                    throw new IllegalArgumentException("unknown command " + verb);
                }
            }
        }
    }

    private void send(int line, int port, String hex) {
        byte[] frame = HexFormat.of().parseHex(hex);
        if (frame.length == 0) {
            return;
        }
        packetsIn++;
        int sent = packetsOut;
        trace.accept(at(line) + "port " + port + " receives " + hex);
        try {
            pipeline.process(
                    port,
                    frame,
                    frame.length,
                    (outPort, out, offset, length) -> receive(line, outPort, out, offset, length));
        } catch (RunFailedException e) {
            failedChecks.add(at(line) + e.getMessage());
        }
        if (packetsOut == sent) {
            trace.accept("  dropped");
        }
    }

    /** Without a pattern, any packets, or none, may come out of the port. */
    private static void expect(int line, Port port, String pattern) {
        if (pattern.isEmpty()) {
            port.takesAnything = true;
        } else {
            port.expected.add(new Expected(line, pattern.replace("$", ""), pattern.endsWith("$")));
        }
    }

    private void check(int line, Optional<String> failure) {
        failure.ifPresent(cause -> failedChecks.add(at(line) + cause));
    }

    private void createGroup(int group) {
        pipeline.multicast(group, List.of());
        groups.put(group, new ArrayList<>());
    }

    private void createNode(int replicaId, StfReader words) {
        Set<Integer> numbers = new TreeSet<>();
        while (words.hasNext()) {
            numbers.add(words.integer());
        }
        nodes.add(numbers.stream()
                .map(port -> new Pipeline.Replica(port, replicaId))
                .toList());
    }

    private void associate(int group, int handle) {
        List<Pipeline.Replica> replicas = groups.get(group);
        if (replicas == null || handle >= nodes.size()) {
            throw new IllegalArgumentException(
                    (replicas == null ? "group " + group : "node " + handle) + " has not been created");
        }
        replicas.addAll(nodes.get(handle));
        pipeline.multicast(group, replicas);
    }

    private void receive(int line, int port, byte[] buffer, int offset, int length) {
        packetsOut++;
        countOutput(length);
        String hex = HexFormat.of().formatHex(buffer, offset, offset + length);
        trace.accept("  port " + port + " sends " + hex);
        port(port).received.add(new Received(line, hex));
    }

    private void report(String text) {
        countOutput(text.length());
        trace.accept("  " + text);
    }

    private void countOutput(int bytes) {
        outputBytes += bytes + BYTES_PER_PACKET_KEPT;
        if (outputBytes > MAX_OUTPUT_BYTES) {
            throw new UnsupportedOperationException("more than " + MAX_OUTPUT_BYTES + " bytes of output");
        }
    }

    private Port port(int number) {
        return ports.computeIfAbsent(number, unused -> new Port());
    }

    private void compare(int number, Port port, List<String> failures) {
        for (int i = 0; i < port.expected.size(); i++) {
            Expected expected = port.expected.get(i);
            String found = i < port.received.size() ? port.received.get(i).hex() : null;
            if (found == null || !matches(expected, found)) {
                failures.add(at(expected.line()) + "port " + number + " sent " + (found == null ? "nothing" : found)
                        + ", expected " + expected.pattern()
                        + (expected.exactLength() ? "$" : "")
                        + (found == null ? "" : hint(expected.pattern(), found)));
            }
        }
        for (int i = port.expected.size(); i < port.received.size() && !port.takesAnything; i++) {
            Received extra = port.received.get(i);
            failures.add(at(extra.line()) + "port " + number + " sent " + extra.hex() + ", expected nothing");
        }
    }

    private static boolean matches(Expected expected, String hex) {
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
