package io.reachbench.bindings.rack;

import io.reachbench.api.BadInputException;
import io.reachbench.api.CachePolicy;
import io.reachbench.api.Dataset;
import io.reachbench.api.Setting;
import io.reachbench.api.Settings;
import io.reachbench.bmv2.Bmv2Program;
import io.reachbench.client.request.ClientSettings;
import io.reachbench.controller.ControllerConfig;
import io.reachbench.controller.ControllerSettings;
import io.reachbench.controller.InitialNumbers;
import io.reachbench.p4.compiler.CompiledProgram;
import io.reachbench.p4.compiler.syntax.P4Exception;
import io.reachbench.protocol.Blob;
import io.reachbench.protocol.rack.Packet;
import io.reachbench.protocol.rack.RackDesign;
import io.reachbench.runtime.topology.CacheLimits;
import io.reachbench.runtime.topology.ServerStorage;
import io.reachbench.server.ServerSettings;
import io.reachbench.softswitch.DataPlane;
import io.reachbench.text.PluginCalls;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** What the roles of one rack must agree on, worked out from the settings. It starts nothing. */
record Rack(RackBinding binding, Settings settings, Dataset dataset) {
    private static final int HALF_LIFE_PER_SLOT = 25;

    /** With conservative update, this many counted requests in a column keep the sketch's error under the threshold. */
    private static final int SAMPLES_PER_COLUMN = 2;

    Rack {
        int width = settings.get(SwitchSettings.VALUE_BYTES);
        int widest = SlotFit.widest(binding.design);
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
                .map(edited -> programs().compileForBmv2(edited, defines(), List.of()))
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
        List<byte[]> preload =
                slots() > 0 && new SlotFit(this).holdsARecord() ? storage().storedKeys(keysToPreload()) : List.of();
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

    /** The width of a slot's value, or 0 without slots. */
    int slotBytes() {
        return slots() > 0 ? settings.get(SwitchSettings.VALUE_BYTES) : 0;
    }

    int slots() {
        return binding.caches ? settings.get(binding.cacheSize) : 0;
    }

    Optional<CacheLimits> cache() {
        if (!binding.caches) {
            return Optional.empty();
        }
        return Optional.of(new CacheLimits(
                slots(),
                settings.get(SwitchSettings.VALUE_BYTES),
                settings.get(ControllerSettings.KEY_BYTES),
                settings.get(SwitchSettings.SAMPLE) * settings.get(SwitchSettings.THRESHOLD) + 1,
                slots() > 0 && settings.get(SwitchSettings.PRELOAD) == SwitchSettings.Preload.HOTTEST));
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
