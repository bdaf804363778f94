package io.reachbench.harness.cli;

import static io.reachbench.harness.cli.Cli.ycsb;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class P4CommandTest {
    private static final String PROGRAM = """
            #include <v1model.p4>
            header h_t { bit<8> a; } struct headers_t { h_t h; } struct meta_t {}
            parser P(packet_in p, out headers_t hdr, inout meta_t m, inout standard_metadata_t sm) {
                state start { p.extract(hdr.h); transition accept; } }
            control I(inout headers_t hdr, inout meta_t m, inout standard_metadata_t sm) {
                register<bit<8>>(1000) r; register<bit<12>>(2) s;
                action set(bit<8> to) { hdr.h.a = to; }
                table t { key = { hdr.h.a: exact; } actions = { set; } size = 10; }
                apply { t.apply(); r.write(3, hdr.h.a); s.write(0, 0); EXTRA; } }
            control E(inout headers_t hdr, inout meta_t m, inout standard_metadata_t sm) { apply {} }
            control C(inout headers_t hdr, inout meta_t m) { apply {} }
            control D(packet_out p, in headers_t hdr) { apply { p.emit(hdr); } }
            V1Switch(P(), C(), I(), E(), C(), D()) main;
            """;
    private static final String TEST = "add t a:1 set(to:7)\npacket 0 01\nexpect 0 07\n";

    @TempDir
    Path directory;

    private Path write(String name, String text) throws IOException {
        Files.createDirectories(directory.resolve(name).getParent());
        return Files.writeString(directory.resolve(name), text);
    }

    @Test
    void checkListsMemoryAndWarns() throws IOException {
        CommandResult check = ycsb("p4 check {} -D EXTRA=r.write(0,0)", write("a.p4", PROGRAM))
                .exits(0);
        assertThat(check.out())
                .containsPattern("register +1,000 +8 +1,000 +I.r")
                .contains("All tables: 20 bytes", "All registers: 1,003 bytes", "Register order: 1 warning");
        assertThat(check.err()).contains("a.p4:9:", "warning: register I.r is touched again after I.s");
    }

    @Test
    void checkSaysWhatRulesAProgramOutAndNeverThatItFits() {
        assertThat(ycsb("p4 check farreach.p4 --target tofino1").exits(1).out())
                .contains("Tofino 1: cannot fit: stateful ALUs")
                .containsPattern("slots.p4:\\d+:5: register FarReach.slots.values: 32");
        assertThat(ycsb("p4 check farreach.p4 --target tofino2").exits(0).out()).contains("Tofino 2: not ruled out");
    }

    @Test
    void includedFilesAreSoughtInTheGivenDirectories() throws IOException {
        Path program = write("a.p4", "#include <extra.p4>\n" + PROGRAM);
        ycsb("p4 check {}", program).exits(2);
        ycsb(
                        "p4 check {} -I {}",
                        program,
                        write("lib/extra.p4", "#define EXTRA exit").getParent())
                .exits(0);
        assertThat(ycsb("p4 check {} -I absent", program).exits(2).err())
                .contains("-I absent: there is no such directory");
    }

    @Test
    void theExitStatusOfATestSaysWhatHappened() throws IOException {
        Path program = write("a.p4", PROGRAM);
        Path test = write("a.stf", TEST);
        String command = "p4 test {} {} -D EXTRA={}";
        assertThat(ycsb(command, program, test, "exit").exits(0).out()).contains("PASS");
        assertThat(ycsb(command, program, test, "set(8)").exits(1).out())
                .contains("a.stf:3: port 0 sent 08, expected 07", "FAIL");
        ycsb(command, program, test, "unknown()").exits(2);
        ycsb(command, program, test, "hdr.h.a=hdr.h.a%3").exits(3);
        ycsb(command, program, directory.resolve("absent.stf"), "exit").exits(2);
        ycsb(command, program, write("b.stf", "no_packet"), "exit").exits(3);
    }

    @Test
    void aTraceShowsStatesLookupsAndChanges() throws IOException {
        Path test = write("a.stf", "add t a:1 set(to:7)\npacket 0 0100\nexpect 0 0700\npacket 0 01\nexpect 0");
        Path twoByteHeader = write("a.p4", PROGRAM.replace("bit<8> a;", "bit<8> a; bit<8> b;"));
        assertThat(ycsb("p4 test --trace {} {} -D EXTRA=exit", twoByteHeader, test)
                        .exits(0)
                        .out()
                        .lines())
                .startsWith(
                        test + ":2: port 0 receives 0100",
                        "  state P.start",
                        "  table I.t(hdr.h.a:0x1) hit: I.set(to:0x7)",
                        "  register I.r[3]: 0x0 -> 0x7",
                        "  port 0 sends 0700")
                .contains("  parser error PacketTooShort", "  table I.t(hdr.h.a:0x0) miss: NoAction()");
    }

    @Test
    void conformanceFailsOnlyOnAWrongResult() throws IOException {
        ycsb("p4 conformance {}", directory).exits(2);
        sample("good", "exit");
        sample("beyond", "hdr.h.a=hdr.h.a%3");
        assertThat(ycsb("p4 conformance {}", directory).exits(0).out())
                .startsWith("UNSUPPORTED beyond: ")
                .contains("2 tests: 1 passed, 1 unsupported, 0 wrong, 0 crashed");
        sample("bad", "set(8)");
        assertThat(ycsb("p4 conformance {}", directory).exits(1).out()).contains("WRONG bad: ", "1 wrong");
    }

    private void sample(String name, String extra) throws IOException {
        write("testdata/p4_16_samples/" + name + ".p4", PROGRAM.replace("EXTRA", extra));
        write("testdata/p4_16_samples/" + name + ".stf", TEST);
    }
}
