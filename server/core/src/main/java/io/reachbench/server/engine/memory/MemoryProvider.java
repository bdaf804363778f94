package io.reachbench.server.engine.memory;

import com.sun.management.HotSpotDiagnosticMXBean;
import com.sun.management.OperatingSystemMXBean;
import io.reachbench.api.BadInputException;
import io.reachbench.api.EngineProvider;
import io.reachbench.api.Setting;
import io.reachbench.api.Settings;
import io.reachbench.server.engine.base.EngineFactory;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.Optional;

/** {@code engine=memory}. Its factory may open engines from several threads at once. */
public final class MemoryProvider implements EngineProvider {
    private static final long LARGEST_LIMIT = 48L << 30;

    static final Setting<Optional<Long>> LIMIT = Setting.size(
                    "memory.limit",
                    "",
                    "1MB",
                    "48GB",
                    "What the memory engines of one process may hold together. At the limit, writes that need more "
                            + "room are refused. Unset, it is three quarters of the JVM's direct memory (3GB with "
                            + "bin/ycsb), or half the machine's memory if that is less.")
            .optional();

    @Override
    public String name() {
        return "memory";
    }

    @Override
    public List<Setting<?>> settings() {
        return List.of(LIMIT);
    }

    @Override
    public boolean keepsData() {
        return false;
    }

    @Override
    public Factory configure(Settings settings, int instances) {
        Pages pages = new Pages(limit(settings));
        return new EngineFactory(directory -> new MemoryEngine(new MemoryStore(pages)), pages::close);
    }

    /** A quarter of the direct memory is left to the network buffers and the servers' own entries. */
    private static long limit(Settings settings) {
        long room = directMemory() / 4 * 3;
        long machine =
                ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize();
        long limit = settings.get(LIMIT).orElse(Math.min(LARGEST_LIMIT, Math.min(room, machine / 2)));
        if (limit > room) {
            throw new BadInputException(settings.describe(LIMIT) + ": this JVM has room for " + (room >> 20)
                    + "MB; lower it, or set JAVA_OPTS=-XX:MaxDirectMemorySize=" + (limit / (768 << 20) + 1) + "g");
        }
        if (limit > machine) {
            throw new BadInputException(
                    settings.describe(LIMIT) + ": this machine has only " + (machine >> 20) + "MB of memory");
        }
        return limit;
    }

    private static long directMemory() {
        long given = Long.parseLong(ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class)
                .getVMOption("MaxDirectMemorySize")
                .getValue());
        return given > 0 ? given : Runtime.getRuntime().maxMemory();
    }
}
