package io.reachbench.p4.stf;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.reachbench.p4.compiler.Samples;
import io.reachbench.p4.compiler.syntax.P4Exception;
import io.reachbench.p4.runtime.Program;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StfTest {
    private static final Program PROGRAM = Samples.twoBytes("", """
            action set(bit<8> value) { hdr.h.b = value; }
            table masked { key = { hdr.h.a: ternary; } actions = { set; } }
            table prefix { key = { hdr.h.a: lpm; } actions = { set; } }
            table span { key = { hdr.h.a: range; } actions = { set; } }
            apply { masked.apply(); prefix.apply(); span.apply(); }""");

    private static List<String> failures(String test) {
        return Stf.run(PROGRAM, "t.stf", test).failures();
    }

    @Test
    void installsEveryKindOfEntry() {
        assertThat(failures("""
                add masked 1 a:0x1* set(value:1)
                add masked 2 h.a:0x02&&&0x0f I.set(value:2)  # the higher priority wins
                add prefix hdr.h.a:0x80/1 set(value:3)
                add prefix hdr.h.a:0b11****** set(value:4)
                add span 1 a:32->40 set(value:5)
                setdefault masked set(value:6)
                packet 0 1100
                packet 0 1200
                packet 0 8100
                packet 0 C100
                packet 0 2800
                packet 0 2900
                expect 0 1101
                expect 0 1202
                expect 0 8103
                expect 0 c104
                expect 0 ** 05 $
                expect 0 2906
                """)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "packets == 2, true",
        "packets==3, false",
        "bytes == 0x5, true",
        "packets != 2, false",
        "packets != 1, true",
        "packets < 2, false",
        "packets <= 2, true",
        "packets > 1, true",
        "packets >= 3, false"
    })
    void checksACounterAsItIsAtThatLine(String condition, boolean holds) {
        Program counting = Samples.twoBytes(
                "", "counter(4, CounterType.packets_and_bytes) seen; apply { seen.count((bit<32>) hdr.h.a); }");
        String test = "expect 0\npacket 0 0100\npacket 0 010000\npacket 0 0200\ncheck_counter seen(1) " + condition
                + "\npacket 0 0100";

        assertThat(Stf.run(counting, "t.stf", test).failures())
                .hasSize(holds ? 0 : 1)
                .allMatch(failure -> failure.startsWith("t.stf:5: counter seen(1) has "));
    }

    @Test
    void reportsWrongMissingLongAndUnexpectedPackets() {
        assertThat(failures("packet 0 0102\nexpect 0 0103"))
                .containsExactly("t.stf:2: port 0 sent 0102, expected 0103");
        assertThat(failures("expect 1 01")).containsExactly("t.stf:1: port 1 sent nothing, expected 01");
        assertThat(failures("packet 0 0102\nexpect 0 01$")).containsExactly("t.stf:2: port 0 sent 0102, expected 01$");
        assertThat(failures("packet 0")).as("no link carries an empty frame").isEmpty();
        assertThat(failures("packet 0 0102")).containsExactly("t.stf:1: port 0 sent 0102, expected nothing");
        assertThat(failures("packet 0 0102\nexpect 0")).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            packet 0 012                    | false | a packet must be whole bytes in hex
            packet 600 01                   | false | the port must be from 0 to 511, not 600
            add absent a:1 set(value:1)     | false | no table is named 'absent'
            add span a:256 set(value:1)     | false | table I.span: 256 does not fit
            add span a:1 set()              | false | I.set takes [value], not []
            frobnicate                      | false | unknown command frobnicate
            check_counter c(0)              | false | expected packets or bytes
            check_counter c(0) bytes == 1   | false | no counter is named 'c'
            register_read r 0               | true  | unsupported: the command register_read
            """)
    void refusesABadLine(String line, boolean unsupported, String message) {
        P4Exception refusal = catchThrowableOfType(P4Exception.class, () -> failures("\n" + line));
        assertThat(refusal).hasMessageStartingWith("t.stf:2: " + message);
        assertThat(refusal.unsupported()).isEqualTo(unsupported);
    }

    @Property(seed = "5", tries = 2000)
    void jumbledEntriesWorkOrAreRefused(@ForAll long seed) {
        List<String> pieces =
                List.of("0", "1", "0x", "0b", "*", "/", "->", "&&&", "f", "9999999999", ":", " ", "(", "$");
        Random random = new Random(seed);
        String value = random.ints(1 + random.nextInt(4), 0, pieces.size())
                .mapToObj(pieces::get)
                .collect(Collectors.joining());
        try {
            assertThat(failures("add " + List.of("masked", "prefix", "span").get(random.nextInt(3)) + " a:" + value
                            + " set(value:1)"))
                    .isEmpty();
        } catch (P4Exception e) {
            assertThat(e).hasMessageStartingWith("t.stf:1: ");
        }
    }
}
