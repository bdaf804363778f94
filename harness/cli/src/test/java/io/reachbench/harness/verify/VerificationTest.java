package io.reachbench.harness.verify;

import static org.assertj.core.api.Assertions.assertThat;

import io.reachbench.api.Settings;
import io.reachbench.bindings.rack.ProgramLibrary;
import io.reachbench.harness.config.Catalog;
import io.reachbench.runtime.TopologyBinding;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class VerificationTest {
    private static final int SCHEDULES_TO_CATCH = 6_000;

    private static final String IMPOSSIBLE = "<-- impossible";

    /** One edit that breaks one rule of the protocol, and what the report then says. */
    record Mutation(String breaks, String binding, String file, String original, String replacement, String symptom) {
        Mutation(String breaks, String binding, String file, String original, String replacement) {
            this(breaks, binding, file, original, replacement, IMPOSSIBLE);
        }

        @Override
        public String toString() {
            return breaks;
        }
    }

    @TempDir
    Path directory;

    @Tag("slow")
    @ParameterizedTest
    @ValueSource(strings = {"nocache", "netcache", "farreach", "pegasus", "orbitcache"})
    void passes400Schedules(String binding) {
        Verification.Result result = verify(binding, Settings.empty(), 1, 400);

        assertThat(result.failure()).isEmpty();
        Coverage coverage = result.coverage();
        assertThat(coverage.schedules).isEqualTo(400);
        assertThat(List.of(coverage.faults, coverage.unknownWrites, coverage.snapshots))
                .allMatch(count -> count > 100);
        assertThat(coverage.cacheHits > 0)
                .isEqualTo(!List.of("nocache", "pegasus").contains(binding));
    }

    @Tag("slow")
    @Test
    void directPasses400Schedules() {
        Verification.Result result = verify("direct", Settings.empty(), 1, 400);

        assertThat(result.failure()).isEmpty();
        assertThat(List.of(result.coverage().faults, result.coverage().unknownWrites))
                .allMatch(count -> count > 100);
    }

    @Tag("slow")
    @ParameterizedTest
    @ValueSource(strings = {"wal", "response.filter"})
    void directIsCaughtWithoutASafeguard(String property) {
        assertThat(verify("direct", Settings.empty().with(property, "off"), 1, 2000)
                        .failure())
                .hasValueSatisfying(failure -> assertThat(failure.report()).contains("not linearizable"));
    }

    static List<Mutation> mutations() {
        return List.of(
                new Mutation(
                        "a retry is stamped again",
                        "nocache",
                        "stamp.p4",
                        "pass.fresh = hdr.kv.id > last_id",
                        "pass.fresh = hdr.kv.id >= last_id"),
                new Mutation(
                        "a lane's old write is let through",
                        "nocache",
                        "stamp.p4",
                        "pass.refused = hdr.kv.id < last_id;",
                        ""),
                new Mutation(
                        "versions restart in each epoch",
                        "nocache",
                        "stamp.p4",
                        "((version_t) hdr.kv.epoch << COUNTER_BITS) + count",
                        "count",
                        // Servers refuse a version from before the epoch.
                        "cannot be written"),
                new Mutation(
                        "servers are not told of the cut", "nocache", "stamp.p4", "hdr.kv.snapshot = pass.cut;", ""),
                new Mutation("a late control packet applies", "farreach", "slots.p4", "if (next > life)", "if (true)"),
                new Mutation("reads ignore the floor", "farreach", "slots.p4", " && version >= floor", ""),
                new Mutation(
                        "a retry is absorbed",
                        "farreach",
                        "slots.p4",
                        "absorb = write_back && pass.fresh",
                        "absorb = write_back && request && hdr.kv.op == Op.PUT"),
                new Mutation("an evicting slot absorbs", "farreach", "slots.p4", " && life[7:0] == SERVING", ""),
                new Mutation("a stale reply fills", "netcache", "slots.p4", "hdr.kv.generation == life[39:8] && ", ""),
                new Mutation(
                        "a fill replaces a newer write", "farreach", "slots.p4", " && hdr.kv.version >= version", ""),
                new Mutation(
                        "snapshots read the live slots",
                        "farreach",
                        "slots.p4",
                        "hdr.kv.op == Op.READ_CUT && shadow_cut == pass.cut",
                        "false"),
                new Mutation("clients keep no absorbed write", "farreach", "slots.p4", "hdr.kv.dirty = 1;", ""),
                new Mutation(
                        "clients keep no dirty read",
                        "farreach",
                        "slots.p4",
                        "hdr.kv.dirty = (bit<1>) ((state & DIRTY) != 0);",
                        "hdr.kv.dirty = (bit<1>) ((state & DIRTY) != 0 && hdr.kv.op != Op.GET);"),
                new Mutation("an old epoch gets in", "farreach", "gate.p4", " || hdr.kv.epoch != epoch", ""),
                new Mutation(
                        "a repeated cut moves",
                        "farreach",
                        "stamp.p4",
                        "hdr.kv.snapshot > pass.cut",
                        "hdr.kv.snapshot >= pass.cut"),
                new Mutation(
                        "scans hear of no absorbed write",
                        "farreach",
                        "scans.p4",
                        "last_absorbed.write(0, hdr.kv.version);",
                        ""),
                new Mutation("an update misses the dirty slot", "farreach", "slots.p4", "hit || attach ||", "hit ||"),
                new Mutation(
                        "a second update leaves the slot as it is",
                        "netcache",
                        "slots.p4",
                        "bool outdated = newer &&",
                        "bool outdated = false &&"),
                new Mutation(
                        "as published, a key is dropped without being brought home",
                        "pegasus",
                        "pegasus.p4",
                        "hdr.design.home = (bit<1>) entry.at_home;",
                        "hdr.design.home = 1;"),
                new Mutation(
                        "a newer version keeps the old replicas",
                        "pegasus",
                        "pegasus.p4",
                        "entry.members = 1;",
                        "entry.members = entry.members | 1;"),
                new Mutation(
                        "an old copy joins the replicas",
                        "pegasus",
                        "pegasus.p4",
                        "bool joins = newest &&",
                        "bool joins = reply &&"),
                new Mutation(
                        "a write completes elsewhere after its key is home",
                        "pegasus",
                        "pegasus.p4",
                        "(current && !(entry.draining && entry.at_home))",
                        "current"),
                new Mutation(
                        "an update goes to a home that is behind",
                        "pegasus",
                        "pegasus.p4",
                        "if (!entry.at_home) {",
                        "if (false) {"),
                new Mutation(
                        "scans hear of no write that went elsewhere",
                        "pegasus",
                        "pegasus.p4",
                        "last_away.write(0, hdr.kv.version);",
                        ""),
                new Mutation(
                        "as published, the valid flag has no version",
                        "orbitcache",
                        "orbitcache.p4",
                        "&& hdr.kv.version >= floor;",
                        "&& (hdr.kv.version >= floor || hdr.kv.op == Op.PUT);"),
                new Mutation(
                        "a newer reply leaves the packet valid",
                        "orbitcache",
                        "orbitcache.p4",
                        "ends || raises ||",
                        "ends ||"),
                new Mutation(
                        "an old packet answers new readers",
                        "orbitcache",
                        "orbitcache.p4",
                        "circling && hdr.kv.token[63:1] == orbit[63:1]",
                        "circling"),
                new Mutation(
                        "a stale reply starts circling",
                        "orbitcache",
                        "orbitcache.p4",
                        "&& tag_is_current && !older",
                        "&& !older"),
                new Mutation(
                        "a second update leaves the packet valid",
                        "orbitcache",
                        "orbitcache.p4",
                        "|| newer || pass.fresh || (request && hdr.kv.op == Op.UPDATE)",
                        ""));
    }

    @Tag("slow")
    @ParameterizedTest
    @MethodSource("mutations")
    void catchesABrokenProgram(Mutation mutation) throws IOException {
        String source = ProgramLibrary.BUNDLED.source(mutation.file()).orElseThrow();
        assertThat(source).containsOnlyOnce(mutation.original());

        String top = mutation.binding() + ".p4";
        Path program = Files.writeString(
                directory.resolve(top), ProgramLibrary.BUNDLED.source(top).orElseThrow());
        // It may be the top file itself.
        Files.writeString(
                directory.resolve(mutation.file()), source.replace(mutation.original(), mutation.replacement()));

        assertCaught(
                mutation.binding(), Settings.empty().with("switch.program", program.toString()), mutation.symptom());
    }

    @Tag("slow")
    @Test
    void catchesAClientThatTakesLateReplies() {
        assertCaught("nocache", Settings.empty().with("response.filter", "off"));
    }

    @Tag("slow")
    @Test
    void catchesAServerThatAcknowledgesBeforeItsLog() {
        assertCaught("nocache", Settings.empty().with("wal", "off"));
    }

    @Tag("slow")
    @Test
    void catchesAScanThatMissesAcknowledgedWrites() {
        assertCaught("farreach", Settings.empty().with("scan.consistency", "snapshot"));
    }

    @Test
    void aSeedRepeatsItsFailure() {
        Settings broken = Settings.empty().with("wal", "off");
        Verification.Failure first =
                verify("farreach", broken, 1, 100).failure().orElseThrow();

        assertThat(verify("farreach", broken, first.seed(), 1).failure()).contains(first);
        assertThat(first.report().lines()).hasSizeLessThan(30).anyMatch(line -> line.endsWith("<-- impossible"));
    }

    @Test
    void reportsAProgramThatStopsServing() throws IOException {
        String source = ProgramLibrary.BUNDLED.source("nocache.p4").orElseThrow();
        Path program = Files.writeString(
                directory.resolve("deaf.p4"),
                source.replace("forward.apply(", "pass.refused = pass.refused || hdr.kv.op == Op.GET; forward.apply("));

        assertThat(verify("nocache", Settings.empty().with("switch.program", program.toString()), 1, 1)
                        .failure())
                .hasValueSatisfying(failure -> assertThat(failure.report()).contains("No progress", "cannot be read"));
    }

    private static void assertCaught(String binding, Settings settings) {
        assertCaught(binding, settings, IMPOSSIBLE);
    }

    private static void assertCaught(String binding, Settings settings, String symptom) {
        Verification.Result result = verify(binding, settings, 1, SCHEDULES_TO_CATCH);
        assertThat(result.failure())
                .hasValueSatisfying(failure -> assertThat(failure.report()).contains(symptom));
    }

    private static Verification.Result verify(String binding, Settings settings, long seed, int schedules) {
        return Verification.run(
                (TopologyBinding) Catalog.installed().binding(binding), settings, seed, schedules, begun -> true);
    }
}
