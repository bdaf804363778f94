package io.reachbench.bindings.rack;

import io.reachbench.api.Bytes;
import io.reachbench.api.Design;
import io.reachbench.client.trace.TraceWorkload;
import io.reachbench.client.workload.WorkloadSettings;
import io.reachbench.protocol.rack.FieldList;
import io.reachbench.protocol.rack.Packet;
import io.reachbench.protocol.rack.RackDesign;
import io.reachbench.runtime.topology.UnusableCache;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Whether a rack's slots can hold any of its workload's records, and what to change if not. */
record SlotFit(Rack rack) {
    /** With fewer, the cache answers nearly everything. */
    private static final int RECORDS_PER_SLOT = 100;

    private static final int YCSB_KEY_BYTES = 24;

    /** The highest {@code cache.valuebytes}. */
    static int widest(RackDesign design) {
        return Packet.MAX_INLINE_BYTES - design.headerBytes();
    }

    boolean holdsARecord() {
        return smallestRecord() <= room();
    }

    Optional<UnusableCache> unusableCache() {
        if (rack.slots() == 0 || holdsARecord()) {
            return Optional.empty();
        }
        int fields = rack.dataset().fieldNames().size();
        boolean inRegisters = rack.design().values() == Design.Values.IN_REGISTERS;
        long wider = (smallestRecord() + 7) / 8 * 8;
        List<String> remedy = smallerRecords();
        return Optional.of(new UnusableCache(
                rack.design().name() + " will cache nothing: a slot holds a record of up to " + room() + " bytes"
                        + (inRegisters ? " (cache.valuebytes)" : "") + ", and these have " + fields
                        + (fields == 1 ? " field of " : " fields of ")
                        + rack.dataset().minFieldBytes()
                        + ". Try -p " + String.join(" -p ", remedy)
                        + (inRegisters && wider <= widest(rack.design())
                                ? ", or wider slots than hardware has with -p cache.valuebytes=" + wider
                                : "")
                        + ".",
                remedy));
    }

    private List<String> smallerRecords() {
        boolean trace = TraceWorkload.isNamedIn(rack.settings());
        long records = rack.settings().get(WorkloadSettings.RECORD_COUNT);
        long enough = (long) RECORDS_PER_SLOT * rack.slots();
        List<String> remedy = new ArrayList<>();
        if (rack.dataset().fieldNames().size() != 1) {
            remedy.add("fieldcount=1");
        }
        if (rack.dataset().minFieldBytes() > room()) {
            remedy.add((trace ? "trace.maxvaluebytes=" : "fieldlength=") + room());
        }
        if (!trace && records > 0 && records < enough) {
            remedy.add("recordcount=" + enough);
        }
        return remedy;
    }

    private long smallestRecord() {
        return FieldList.recordBytes(rack.dataset().fieldNames(), rack.dataset().minFieldBytes());
    }

    private int room() {
        return switch (rack.design().values()) {
            case NONE, IN_REGISTERS -> rack.settings().get(SwitchSettings.VALUE_BYTES);
            case IN_PACKETS ->
                rack.design()
                        .newPacket()
                        .key(new Bytes().set(new byte[YCSB_KEY_BYTES]))
                        .replyCapacity();
            case ON_SERVERS -> Packet.MAX_RECORD_BYTES;
        };
    }
}
