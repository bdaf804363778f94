package io.reachbench.p4.compiler;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Writes a random v1model program that leans on what the optimizer changes: header layout, validity, copies and locals. */
final class RandomProgram {
    private static final int[] WIDTHS = {1, 3, 4, 7, 8, 8, 9, 13, 16, 16, 24, 32, 33, 48, 63, 64, 65, 100, 128, 192};
    private static final int TYPES = 3;
    private static final List<String> HEADERS = List.of("a0", "a1", "a2", "b0", "b1", "u.x2", "u.y0", "s1[0]", "s1[1]");

    private final Random random;
    private final List<List<Integer>> types = new ArrayList<>();
    private final List<Field> fields = new ArrayList<>();
    private int names;

    private record Field(String name, int width) {}

    RandomProgram(long seed) {
        random = new Random(seed);
        for (int i = 0; i < TYPES; i++) {
            List<Integer> widths = new ArrayList<>(List.of(8));
            random.ints(random.nextInt(7), 0, WIDTHS.length).forEach(index -> widths.add(WIDTHS[index]));
            widths.add(16 - widths.stream().mapToInt(Integer::intValue).sum() % (random.nextBoolean() ? 8 : 16));
            types.add(widths);
        }
        HEADERS.forEach(header -> fields.addAll(fieldsOf(header)));
        fields.addAll(List.of(new Field("m.kept", 8), new Field("m.lost", 32), new Field("m.wide", 128)));
    }

    /** A header's name ends in the number of its type. */
    private static int type(String header) {
        return header.replaceFirst("\\[.*", "").replaceAll("\\D", "").charAt(0) - '0';
    }

    private List<Field> fieldsOf(String header) {
        List<Integer> widths = types.get(type(header));
        return IntStream.range(0, widths.size())
                .mapToObj(i -> new Field("hdr." + header + ".f" + i, widths.get(i)))
                .toList();
    }

    String source() {
        StringBuilder text = new StringBuilder("#include <v1model.p4>\n");
        for (int i = 0; i < TYPES; i++) {
            List<Integer> widths = types.get(i);
            text.append("header t%d { %s }\n"
                    .formatted(i, join(widths.size(), f -> "bit<" + widths.get(f) + "> f" + f + ";")));
        }
        String parameters = "inout headers_t hdr, inout meta_t m";
        String all = parameters + ", inout standard_metadata_t sm";
        // The largest are split into several methods.
        int length = pick(List.of(3, 10, 10, 30, 120));
        return text
                + """
            header_union u_t { t2 x2; t0 y0; }
            struct headers_t { t0 a0; t1 a1; t2 a2; t0 b0; t1 b1; u_t u; t1[2] s1; }
            struct meta_t { @field_list(1) bit<8> kept; bit<32> lost; bit<128> wide; }
            parser P(packet_in p, out headers_t hdr, inout meta_t m, inout standard_metadata_t sm) { %s }
            control I(%s) { %s }
            control E(%s) { %s }
            control V(%s) { apply { %s } }
            control C(%s) { apply { %s } }
            control D(packet_out p, in headers_t hdr) { apply { %s } }
            V1Switch(P(), V(), I(), E(), C(), D()) main;
            """.formatted(
                                parser(),
                                all,
                                control(length),
                                all,
                                control(length / 3),
                                parameters,
                                checksum("verify"),
                                parameters,
                                checksum("update"),
                                deparser());
    }

    private String parser() {
        List<String> extracted = List.of("a0", "a1", "a2", "b0", "b1", "u.x2", "s1.next");
        return join(extracted.size(), i -> {
            String header = extracted.get(random.nextInt(6) == 0 ? random.nextInt(extracted.size()) : i);
            String extra = pick(List.of("", "", "", "", "", "", "", "", "", "", "p.advance(16);", assignment()));
            String next = i + 1 < extracted.size() ? "s" + (i + 1) : "accept";
            String other = random.nextInt(3) == 0 ? "s" + (1 + random.nextInt(extracted.size() - 1)) : "accept";
            return "state %s { p.extract(hdr.%s); %s transition select(hdr.%s.f0) { 0 &&& 7: %s; default: %s; } }\n"
                    .formatted(i == 0 ? "start" : "s" + i, header, extra, header.replace("next", "last"), other, next);
        });
    }

    private String deparser() {
        List<String> order = new ArrayList<>(List.of("a0", "a1", "a2", "b0", "b1", "u", "s1"));
        if (random.nextInt(3) == 0) {
            order.set(random.nextInt(order.size()), pick(order));
        }
        return join(order.size(), i -> "p.emit(hdr." + order.get(i) + ");");
    }

    private String checksum(String verb) {
        String data = Stream.of(pick(HEADERS), pick(HEADERS))
                .flatMap(header -> fieldsOf(header).stream())
                .map(Field::name)
                .collect(Collectors.joining(", "));
        return "%s_checksum%s(%s, { %s }, %s, HashAlgorithm.%s);"
                .formatted(
                        verb,
                        pick(List.of("", "", "_with_payload")),
                        condition(),
                        data,
                        pick(fields).name(),
                        pick(List.of("csum16", "csum16", "crc16")));
    }

    private String control(int statements) {
        List<Field> cells = List.of(pick(fields), pick(fields), pick(fields));
        String declared = join(
                cells.size(),
                i -> "register<bit<%d>>(3) r%d;".formatted(cells.get(i).width(), i));
        String kind = pick(List.of("exact", "lpm", "ternary", "range"));
        declared += """
            action set(bit<8> x) { %s m.kept = x; }
            action other(inout t0 h) { h.f0 = h.f0 + 1; %s }
            table t { key = { %s[0:0]: exact; (bit<%d>) (%s[0:0]): %s; } actions = { set; other(hdr.b0); }
                const entries = { (0, 1): set(5); (1, 0): other(hdr.b0); } default_action = set(9); }
            """.formatted(
                        assignment(),
                        assignment(),
                        pick(fields).name(),
                        pick(List.of(8, 70, 130)),
                        pick(fields).name(),
                        kind);
        return declared + "apply { " + join(statements, i -> statement(cells, 2)) + " }";
    }

    private String statement(List<Field> cells, int depth) {
        String header = pick(HEADERS);
        int register = random.nextInt(cells.size());
        String index = "(bit<32>) (bit<2>) " + pick(fields).name();
        Supplier<String> body = () -> join(1 + random.nextInt(3), i -> statement(cells, depth - 1));
        return switch (random.nextInt(depth > 0 ? 20 : 15)) {
                    case 0 -> "hdr." + header + ".setValid();";
                    case 1 -> "hdr." + header + ".setInvalid();";
                    case 2 ->
                        "hdr." + header + " = hdr."
                                + pick(HEADERS.stream()
                                        .filter(other -> type(other) == type(header))
                                        .toList()) + ";";
                    case 3 ->
                        "r%d.read(%s, %s);"
                                .formatted(register, cells.get(register).name(), index);
                    case 4 ->
                        "r%d.write(%s, %s);"
                                .formatted(
                                        register,
                                        index,
                                        random.nextBoolean()
                                                ? cells.get(register).name()
                                                : value(cells.get(register).width(), 1));
                    case 5 -> "t.apply();";
                    case 6 ->
                        "hash(%s, HashAlgorithm.crc32, 8w1, { %s, %s }, 32w1000);"
                                .formatted(
                                        pick(fields).name(),
                                        pick(fields).name(),
                                        pick(fields).name());
                    case 7 ->
                        pick(List.of(
                                "hdr.s1.push_front(1);",
                                "hdr.s1.pop_front(1);",
                                "hdr.s1[m.kept & 1].f0 += 1;",
                                "m.lost = sm.packet_length;",
                                "m.kept = (bit<8>) sm.checksum_error;"));
                    case 8 ->
                        "if (sm.instance_type == 0 && (bit<3>) %s == 1) { %s }"
                                .formatted(
                                        pick(fields).name(),
                                        pick(List.of(
                                                "clone_preserving_field_list(CloneType.I2E, 1, 1);",
                                                "resubmit_preserving_field_list(1);",
                                                "sm.mcast_grp = 1;",
                                                "if (m.kept != 77) { m.kept = 77; recirculate_preserving_field_list(1); }",
                                                "truncate(9);",
                                                "mark_to_drop(sm);",
                                                "sm.egress_spec = 3;",
                                                "exit;")));
                    case 15, 16, 17 -> "if (%s) { %s } else { %s }".formatted(condition(), body.get(), body.get());
                    case 18 ->
                        "for (bit<2> i%d in 1 .. (bit<2>) %s) { %s if (%s) { break; } }"
                                .formatted(names++, pick(fields).name(), body.get(), condition());
                    case 19 ->
                        "{ t%1$d c%2$d = hdr.%3$s; %4$s hdr.%3$s = c%2$d; }"
                                .formatted(type(header), names++, header, body.get());
                    default -> assignment();
                }
                + "\n";
    }

    private String assignment() {
        Field target = pick(fields);
        int low = random.nextInt(target.width());
        return switch (random.nextInt(4)) {
            case 0 ->
                "%s[%d:%d] = %s;".formatted(target.name(), target.width() - 1, low, value(target.width() - low, 1));
            case 1 ->
                "%s = %s;"
                        .formatted(
                                target.name(),
                                pick(fields.stream()
                                                .filter(field -> field.width() == target.width())
                                                .toList())
                                        .name());
            default -> "%s = %s;".formatted(target.name(), value(target.width(), 2));
        };
    }

    private String condition() {
        return switch (random.nextInt(5)) {
            case 0, 1 -> "hdr." + pick(HEADERS) + ".isValid()";
            case 2 -> "(" + condition() + pick(List.of(" && ", " || !")) + condition() + ")";
            default -> "(" + value(2, 0) + pick(List.of(" == ", " < ", " != ")) + value(2, 0) + ")";
        };
    }

    private String value(int width, int depth) {
        return switch (random.nextInt(depth > 0 ? 7 : 4)) {
            case 0 -> width + "w" + new BigInteger(width, random);
            case 4, 5 ->
                "(" + value(width, depth - 1) + pick(List.of(" + ", " - ", " ^ ", " & ", " |+| "))
                        + value(width, depth - 1) + ")";
            case 6 -> "(" + condition() + " ? " + value(width, 0) + " : " + value(width, 0) + ")";
            default -> "((bit<" + width + ">) " + pick(fields).name() + ")";
        };
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private static String join(int count, IntFunction<String> part) {
        return IntStream.range(0, count).mapToObj(part).collect(Collectors.joining(" "));
    }
}
