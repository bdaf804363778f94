package io.reachbench.p4.stf;

import io.reachbench.p4.runtime.Crc;
import io.reachbench.p4.runtime.Match;
import io.reachbench.p4.runtime.Meters;
import io.reachbench.p4.runtime.Pipeline;
import io.reachbench.p4.runtime.ProgramDescriptor.Cells;
import io.reachbench.p4.runtime.TableSpec;
import java.time.Duration;
import java.util.List;

/** The commands that set externs up, with the names and arguments that they have in BMv2's own command line. */
final class StfExterns {
    private StfExterns() {}

    /** Returns false if the verb is none of them. */
    static boolean execute(Pipeline pipeline, String verb, StfReader words) {
        switch (verb) {
            case "meter_set_rates" -> pipeline.setMeters(words.next(), words.integer(), 1, words.rate(), words.rate());
            case "meter_array_set_rates" -> setMeters(pipeline, words.next(), words.rate(), words.rate());
            case "set_crc16_parameters" -> pipeline.setCrc(words.next(), 16, crc(words));
            case "set_crc32_parameters" -> pipeline.setCrc(words.next(), 32, crc(words));
            case "set_queue_rate" -> pipeline.setQueueRate(words.integer());
            case "table_set_timeout" ->
                pipeline.table(words.next()).setTimeout(words.integer(), Duration.ofMillis(words.integer()));
            case "pvs_add" ->
                pipeline.table(words.next())
                        .add(
                                List.of(new Match.Exact(StfReader.number(words.next()))),
                                TableSpec.IN_VALUE_SET,
                                List.of(),
                                0);
            default -> {
                return false;
            }
        }
        words.requireEnd();
        return true;
    }

    private static void setMeters(Pipeline pipeline, String name, Meters.Rate committed, Meters.Rate peak) {
        pipeline.setMeters(name, 0, pipeline.array(name, Cells.Kind.METER).size(), committed, peak);
    }

    private static Crc.Parameters crc(StfReader words) {
        return new Crc.Parameters(
                words.unsigned32(), words.unsigned32(), words.unsigned32(), words.truth(), words.truth());
    }
}
