package io.reachbench.p4.compiler;

import io.reachbench.p4.compiler.syntax.SourceOptions;
import io.reachbench.p4.runtime.Pipeline;
import io.reachbench.p4.runtime.Program;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.SplittableRandom;

/** Small programs for tests. */
public final class Samples {
    private Samples() {}

    /** A program with one header, {@code hdr.h}. The top-level text is line 2, and ingress's body line 7. */
    public static String program(String fields, String top, String ingress) {
        return """
                #include <v1model.p4>
                %s
                header h_t { %s } struct headers_t { h_t h; } struct meta_t {}
                parser P(packet_in p, out headers_t hdr, inout meta_t m, inout standard_metadata_t sm) {
                    state start { p.extract(hdr.h); transition accept; } }
                control I(inout headers_t hdr, inout meta_t m, inout standard_metadata_t sm) {
                %s
                }
                control E(inout headers_t hdr, inout meta_t m, inout standard_metadata_t sm) { apply {} }
                control C(inout headers_t hdr, inout meta_t m) { apply {} }
                control D(packet_out p, in headers_t hdr) { apply { p.emit(hdr); } }
                V1Switch(P(), C(), I(), E(), C(), D()) main;
                """.formatted(top, fields, ingress);
    }

    public static CompiledProgram compile(String source) {
        return P4Compiler.compile("test.p4", source, SourceOptions.NONE);
    }

    /** Compiles a program whose header is the two bytes {@code a} and {@code b}. */
    public static CompiledProgram twoBytes(String top, String ingress) {
        return compile(program("bit<8> a; bit<8> b;", top, ingress));
    }

    public static Pipeline boot(Program program) {
        return program.instantiate(new SplittableRandom(1));
    }

    /** Sends a packet in hex, and returns those that come out. */
    public static List<String> send(Pipeline pipeline, String hex) {
        List<String> sent = new ArrayList<>();
        byte[] frame = HexFormat.of().parseHex(hex);
        pipeline.process(
                0,
                frame,
                frame.length,
                (port, out, offset, length) -> sent.add(HexFormat.of().formatHex(out, offset, offset + length)));
        return sent;
    }

    static String resource(String name) {
        try (InputStream in = Samples.class.getResourceAsStream(name)) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
