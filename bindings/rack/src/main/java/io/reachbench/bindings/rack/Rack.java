package io.reachbench.bindings.rack;

import io.reachbench.api.BadInputException;
import io.reachbench.api.Bytes;
import io.reachbench.api.CachePolicy;
import io.reachbench.api.Dataset;
import io.reachbench.api.Design;
import io.reachbench.api.Setting;
import io.reachbench.api.Settings;
import io.reachbench.bmv2.Bmv2Program;
import io.reachbench.client.request.ClientSettings;
import io.reachbench.client.trace.TraceWorkload;
import io.reachbench.client.workload.WorkloadSettings;
import io.reachbench.controller.ControllerConfig;
import io.reachbench.controller.InitialNumbers;
import io.reachbench.p4.compiler.CompiledProgram;
import io.reachbench.p4.compiler.syntax.P4Exception;
import io.reachbench.protocol.Blob;
import io.reachbench.protocol.rack.FieldList;
import io.reachbench.protocol.rack.Packet;
import io.reachbench.protocol.rack.RackDesign;
import io.reachbench.runtime.topology.ServerStorage;
import io.reachbench.runtime.topology.UnusableCache;
import io.reachbench.server.ServerSettings;
import io.reachbench.softswitch.DataPlane;
import io.reachbench.text.PluginCalls;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** What the roles of one rack must agree on, worked out from the settings. It starts nothing. */
record Rack(RackBinding binding, Settings settings, Dataset dataset) {
    private static final int HALF_LIFE_PER_SLOT = 25;
    private static final int USUAL_KEY_BYTES = 24;

    /** With fewer, the cache answers nearly everything. */
    private static final int RECORDS_PER_SLOT = 100;

    /** With conservative update, this many counted requests in a column keep the sketch's error under the threshold. */
    private static final int SAMPLES_PER_COLUMN = 2;

    Rack {
        int width = settings.get(SwitchSettings.VALUE_BYTES);
        int widest = Packet.MAX_INLINE_BYTES - binding.design.headerBytes();
        if (width % 8 != 0 || width > widest) {
            throw new BadInputException(
                    settings.describe(SwitchSettings.VALUE_BYTES) + ": expected a multiple of 8, up to " + widest);
        }
    }

    RackDesign design() {
        return binding.design;
    }

    CachePolicy policy() {
        return binding.caches ? binding.policies.chosen(settings) : binding.policies.byDefault();
    }

    DataPlane.Options switchOptions() {
        return new DataPlane.Options(
                settings.get(SwitchSettings.RECIRCULATION), settings.get(SwitchSettings.REGISTERS));
    }

    ServerStorage storage() {
        return new ServerStorage(settings, dataset);
    }

    int servers() {
        return storage().servers();
    }

    boolean isCapped() {
        return settings.get(ServerSettings.RATE) > 0;
    }

    /** Compiles the binding's program, or the user's, sized by the settings. */
    CompiledProgram compile() {
        try {
            return settings.get(SwitchSettings.PROGRAM)
                    .map(edited -> programs().compile(edited, defines()))
                    .orElseGet(() -> programs().compileNamed(programName(), defines()));
        } catch (P4Exception e) {
            throw new BadInputException(String.valueOf(e.getMessage()), e);
        }
    }

    /** As {@link #compile}, with p4c. */
    Bmv2Program compileForBmv2() {
        return settings.get(SwitchSettings.PROGRAM)
                .map(edited -> programs().compileForBmv2(edited, defines()))
                .orElseGet(() -> programs().compileNamedForBmv2(programName(), defines()));
    }

    private ProgramLibrary programs() {
        return new ProgramLibrary(design().plugin().getClass());
    }

    private String programName() {
        String file = design().calls().beforeRun(design().plugin()::program);
        if (programs().source(file).isEmpty()) {
            throw new BadInputException(design().calls().plugin() + " needs the program " + file
                    + ", which is not beside " + design().plugin().getClass().getName() + " on -cp");
        }
        return file;
    }

    private Map<String, Integer> sizes() {
        int halfLifeBits = settings.get(SwitchSettings.HALF_LIFE)
                .map(value -> exactLog2(value, SwitchSettings.HALF_LIFE))
                .orElse(32 - Integer.numberOfLeadingZeros(Math.max(slots(), 1) * HALF_LIFE_PER_SLOT * 3 / 4));
        return Map.of(
                "SLOTS",
                Math.max(slots(), 1),
                "VALUE_BYTES",
                settings.get(SwitchSettings.VALUE_BYTES),
                "LANES",
                settings.get(SwitchSettings.LANES),
                "ADMISSION",
                admits() ? 1 : 0,
                "SAMPLE_BITS",
                exactLog2(settings.get(SwitchSettings.SAMPLE), SwitchSettings.SAMPLE),
                "THRESHOLD",
                settings.get(SwitchSettings.THRESHOLD),
                "AGE_BITS",
                halfLifeBits,
                "SKETCH_COLUMNS",
                admits() ? Math.min((1 << halfLifeBits) / SAMPLES_PER_COLUMN, 1 << 20) : 1);
    }

    ControllerConfig controllerConfig(boolean outlivedByClients) {
        List<byte[]> preload = slots() > 0 && fitsASlot() ? storage().storedKeys(keysToPreload()) : List.of();
        return new ControllerConfig(
                design(),
                policy(),
                slots(),
                settings.get(SwitchSettings.VALUE_BYTES),
                settings.get(SwitchSettings.LANES),
                admits(),
                preload.stream()
                        .filter(key -> Packet.isRecordKey(key, key.length))
                        .map(Blob::of)
                        .toList(),
                settings.get(SwitchSettings.THRESHOLD),
                isCapped() ? settings.get(ClientSettings.TIMEOUT) : Duration.ZERO,
                outlivedByClients,
                InitialNumbers.ZERO);
    }

    Optional<UnusableCache> unusableCache() {
        if (slots() == 0 || fitsASlot()) {
            return Optional.empty();
        }
        int room = largestCachedRecord();
        boolean inRegisters = design().values() == Design.Values.IN_REGISTERS;
        boolean trace = TraceWorkload.isNamedIn(settings);
        long records = settings.get(WorkloadSettings.RECORD_COUNT);
        List<String> remedy = new ArrayList<>();
        if (dataset.fieldNames().size() != 1) {
            remedy.add("fieldcount=1");
        }
        if (dataset.minFieldBytes() > room) {
            remedy.add((trace ? "trace.maxvaluebytes=" : "fieldlength=") + room);
        }
        if (!trace && records > 0 && records < (long) RECORDS_PER_SLOT * slots()) {
            remedy.add("recordcount=" + (long) RECORDS_PER_SLOT * slots());
        }
        long wider = (smallestRecord() + 7) / 8 * 8;
        return Optional.of(new UnusableCache(
                binding.name() + " will cache nothing: a slot holds a record of up to " + room + " bytes"
                        + (inRegisters ? " (cache.valuebytes)" : "") + ", and these have "
                        + dataset.fieldNames().size()
                        + (dataset.fieldNames().size() == 1 ? " field of " : " fields of ") + dataset.minFieldBytes()
                        + ". Try -p " + String.join(" -p ", remedy)
                        + (inRegisters && wider <= widestSlot()
                                ? ", or wider slots than hardware has with -p cache.valuebytes=" + wider
                                : "")
                        + ".",
                remedy));
    }

    /** The width of a slot's value, or 0 without slots. */
    int slotBytes() {
        return slots() > 0 ? settings.get(SwitchSettings.VALUE_BYTES) : 0;
    }

    int slots() {
        return binding.caches ? settings.get(binding.cacheSize) : 0;
    }

    private List<byte[]> keysToPreload() {
        return switch (settings.get(SwitchSettings.PRELOAD)) {
            case HOTTEST -> dataset.hottestKeys(slots());
            case NOTHING -> List.of();
            case COLD ->
                IntStream.range(0, slots())
                        .mapToObj(slot -> ("cold" + slot).getBytes(StandardCharsets.US_ASCII))
                        .toList();
        };
    }

    private boolean admits() {
        return slots() > 0 && settings.get(SwitchSettings.ADMISSION);
    }

    private boolean fitsASlot() {
        return smallestRecord() <= largestCachedRecord();
    }

    private long smallestRecord() {
        return FieldList.recordBytes(dataset.fieldNames(), dataset.minFieldBytes());
    }

    /** For a packet, with a key of YCSB's length. */
    private int largestCachedRecord() {
        return switch (design().values()) {
            case NONE, IN_REGISTERS -> settings.get(SwitchSettings.VALUE_BYTES);
            case IN_PACKETS ->
                design().newPacket()
                        .key(new Bytes().set(new byte[USUAL_KEY_BYTES]))
                        .replyCapacity();
            case ON_SERVERS -> Packet.MAX_RECORD_BYTES;
        };
    }

    private int widestSlot() {
        return Packet.MAX_INLINE_BYTES - design().headerBytes();
    }

    Map<String, String> defines() {
        Map<String, String> defines = new TreeMap<>();
        sizes().forEach((name, value) -> defines.put(name, value.toString()));
        defines.putAll(new PluginCalls("the policy " + policy().name())
                .beforeRun(() -> Map.copyOf(policy().defines(settings))));
        defines.putAll(
                design().calls().beforeRun(() -> Map.copyOf(design().plugin().defines(settings))));
        return defines;
    }

    private int exactLog2(int value, Setting<?> setting) {
        if (Integer.bitCount(value) != 1) {
            throw new BadInputException(settings.describe(setting) + ": expected a power of two");
        }
        return Integer.numberOfTrailingZeros(value);
    }
}
