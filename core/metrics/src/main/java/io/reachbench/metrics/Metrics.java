package io.reachbench.metrics;

import io.reachbench.metrics.Metric.Kind;
import io.reachbench.metrics.Metric.Unit;
import java.util.HashMap;
import java.util.Map;

/** Every metric of ours. A declared one reaches the results, the series and Prometheus once a role reports it. */
public final class Metrics {
    private static final Map<String, Metric> BY_NAME = new HashMap<>();

    // Clients
    public static final Metric TIMEOUTS = count("timeouts", "Requests whose reply did not come in time.");
    public static final Metric RETRIES = count("retries", "Requests sent again.");
    public static final Metric LOST_PACKETS = count("lostPackets", "Timeouts that no late reply has followed so far.");
    public static final Metric NEEDLESS_TIMEOUTS = count("needlessTimeouts", "Timeouts that a late reply followed.");
    public static final Metric REJECTED_REPLIES = count("rejectedReplies", "Replies that the design turned down.");
    public static final Metric FILTERED_REPLIES = count("filteredReplies", "Late or repeated replies dropped.");
    public static final Metric CACHED_KEY_QUERIES = count("cachedKeyQueries", "Scans' queries to the controller.");
    public static final Metric RECORDS_HANDED_OVER = count("recordsHandedOver", "Preserved records uploaded.");
    public static final Metric GUIDANCE_CHANGES = count("guidanceChanges", "Changes of the known leaders.");

    // Sockets
    public static final Metric DATAGRAMS_IN = count("datagramsIn", "Datagrams read from the kernel.");
    public static final Metric DATAGRAMS_OUT = count("datagramsOut", "Datagrams that the kernel accepted.");
    public static final Metric BATCHES_IN = count("batchesIn", "Reads that returned something.");
    public static final Metric BATCHES_OUT = count("batchesOut", "Flushes of waiting datagrams.");
    public static final Metric PROCESS_NANOS = nanos("processNanos", "Time in bursts, until their replies left.");
    public static final Metric WAIT_NANOS = nanos("waitNanos", "Time between bursts.");
    public static final Metric SEND_NANOS = nanos("sendNanos", "Time spent handing datagrams to the kernel.");
    public static final Metric SOCKET_DROPS = count("socketDrops", "Packets that the kernel dropped.");
    public static final Metric SEND_FAILURES = count("sendFailures", "Datagrams that could not be sent.");
    public static final Metric OFFLOAD_FALLBACKS = count("offloadFallbacks", "Times that GSO was given up.");
    public static final Metric UNSEGMENTED_DATAGRAMS =
            count("unsegmentedDatagrams", "Datagrams sent singly because a train was refused.");
    public static final Metric OVERSIZED = count("oversized", "Datagrams longer than any of ours.");
    public static final Metric MALFORMED = count("malformed", "Datagrams that could not be decoded.");
    public static final Metric FROM_STRANGERS = count("fromStrangers", "Datagrams from an unexpected address.");
    public static final Metric WRONG_TOKEN = count("wrongToken", "Control datagrams without the cluster's token.");

    // Servers
    public static final Metric REQUESTS = count("requests", "Client requests served.");
    public static final Metric FAILED_REQUESTS = count("failedRequests", "Requests answered with an error.");
    public static final Metric BATCHES = count("batches", "Batches sent or served.");
    public static final Metric REPEATED_BATCHES = count("repeatedBatches", "Batches that had been served before.");
    public static final Metric CHALLENGES = count("challenges", "Requests dropped for want of the token.");
    public static final Metric WRITE_BACKS = count("writeBacks", "Records written from slots to servers.");
    public static final Metric QUEUE_OVERFLOWS = count("queueOverflows", "Requests dropped from a full queue.");
    public static final Metric COMMIT_GROUPS = count("commitGroups", "Group commits.");
    public static final Metric READS_BEFORE_WRITE = count("readsBeforeWrite", "Writes that read the version first.");
    public static final Metric SUPERSEDED_WRITES = count("supersededWrites", "Writes older than the stored record.");
    public static final Metric REMOVED_TOMBSTONES = count("removedTombstones", "Tombstones removed from the engine.");
    public static final Metric COPY_REQUESTS = count("copyRequests", "Requests served for other partitions' keys.");
    public static final Metric ABANDONED_REASSEMBLIES = count("abandonedReassemblies", "Incomplete requests.");

    // Simulated servers
    public static final Metric LINK_IN_NANOS = nanos("linkInNanos", "Time that the link to the server was sending.");
    public static final Metric LINK_OUT_NANOS =
            nanos("linkOutNanos", "Time that the link from the server was sending.");

    // The switch
    public static final Metric PACKETS = count("packets", "Packets given to the P4 program.");
    public static final Metric DROPPED_BY_PROGRAM = count("droppedByProgram", "Packets that the program dropped.");
    public static final Metric UNDELIVERABLE_FRAMES = count("undeliverableFrames", "Frames that could not be sent.");
    public static final Metric WITHOUT_LANE = count("withoutLane", "Datagrams on a lane that is not their sender's.");
    public static final Metric TABLE_CHANGES = count("tableChanges", "Changes to the program's tables.");

    public static final Metric RECIRCULATIONS = count("recirculations", "Passes of recirculated frames that were run.");
    public static final Metric RECIRCULATION_DROPS = count("recirculationDrops", "Frames that found the port full.");

    // The controller
    public static final Metric HOT_KEY_REPORTS = count("hotKeyReports", "Reports of hot keys from the switch.");
    public static final Metric REPORTS_DROPPED = count("reportsDropped", "Reports dropped for want of room.");
    public static final Metric ADMISSIONS = count("admissions", "Keys given a slot.");
    public static final Metric EVICTIONS = count("evictions", "Keys that lost their slot.");
    public static final Metric SNAPSHOTS = count("snapshots", "Snapshots taken.");
    public static final Metric SNAPSHOT_NANOS = nanos("snapshotNanos", "Time spent taking snapshots.");
    public static final Metric SNAPSHOT_SLOT_READS = count("snapshotSlotReads", "Slots read for snapshots.");
    public static final Metric SNAPSHOT_WRITE_BACKS = count("snapshotWriteBacks", "Slots written back by snapshots.");
    public static final Metric SNAPSHOT_BYTES = bytes("snapshotBytes", "Keys and values that snapshots moved.");
    public static final Metric EPOCHS_OPENED = count("epochsOpened", "Times that the switch was opened.");
    public static final Metric RECOVERIES = count("recoveries", "Recoveries that ended.");
    public static final Metric RECOVERY_NANOS = nanos("recoveryNanos", "Time spent recovering.");
    public static final Metric RECOVERED_RECORDS = count("recoveredRecords", "Clients' records recovered.");
    public static final Metric RECOVERED_SLOTS = count("recoveredSlots", "Dirty slots that recoveries saved.");
    public static final Metric EXPIRED_LEASES = count("expiredLeases", "Clients whose lease ran out.");

    // Replicas
    public static final Metric LOG_ENTRIES = count("logEntries", "Log entries applied.");
    public static final Metric LOG_BYTES = bytes("logBytes", "Size of the log entries applied.");
    public static final Metric COMMITS = count("commits", "Log entries proposed and committed.");
    public static final Metric COMMIT_NANOS = nanos("commitNanos", "Time from proposing entries to their commit.");
    public static final Metric TERMS_LED = count("termsLed", "Terms in which the replica led a group.");
    public static final Metric READ_ROUNDS = count("readRounds", "Rounds that confirmed leadership for reads.");
    public static final Metric PROBES = count("probes", "Questions about who leads.");
    public static final Metric REDIRECTS = count("redirects", "Requests turned away, or sent to another replica.");
    public static final Metric RAFT_SNAPSHOTS_WRITTEN = count("raftSnapshotsWritten", "Raft snapshots written.");
    public static final Metric RAFT_SNAPSHOTS_INSTALLED = count("raftSnapshotsInstalled", "Snapshots received.");

    // Engines
    public static final Metric ENGINE_PUTS = count("enginePuts", "Puts.");
    public static final Metric ENGINE_REMOVALS = count("engineRemovals", "Removals.");
    public static final Metric ENGINE_GETS = count("engineGets", "Gets.");
    public static final Metric ENGINE_SCANS = count("engineScans", "Scans.");
    public static final Metric ENGINE_REFUSED_PUTS = count("engineRefusedPuts", "Puts refused for want of memory.");
    public static final Metric ENGINE_LOST_SNAPSHOTS = count("engineLostSnapshots", "Snapshots lost to the limit.");
    public static final Metric ENGINE_SKIPPED_DELETES = count("engineSkippedDeletes", "Delete markers scanned.");
    public static final Metric ENGINE_BATCHES = count("engineBatches", "Write batches written.");
    public static final Metric ENGINE_SYNCS = count("engineSyncs", "Times that the log was forced to disk.");
    public static final Metric ENGINE_NANOS = nanos("engineNanos", "Time in reads, scans, batch writes and syncs.");
    public static final Metric ENGINE_WAL_NANOS = nanos("engineWalNanos", "The writer's time on the log.");
    public static final Metric ENGINE_STALLS = count("engineStalls", "Times that writes were slowed or stopped.");
    public static final Metric ENGINE_STALL_NANOS = nanos("engineStallNanos", "Time that writes waited in stalls.");
    public static final Metric ENGINE_FLUSHES = count("engineFlushes", "Jobs that wrote to level 0.");
    public static final Metric ENGINE_FLUSH_NANOS = nanos("engineFlushNanos", "Time in jobs that wrote to level 0.");
    public static final Metric ENGINE_COMPACTIONS = count("engineCompactions", "Jobs that wrote to a deeper level.");
    public static final Metric ENGINE_COMPACTION_NANOS = nanos("engineCompactionNanos", "Time in compactions.");
    public static final Metric ENGINE_MEMORY_BYTES = gauge("engineMemoryBytes", Unit.BYTES, "Memory in use.");
    public static final Metric ENGINE_DISK_BYTES = gauge("engineDiskBytes", Unit.BYTES, "Size of the engine's files.");
    public static final Metric ENGINE_BACKLOG_BYTES = gauge("engineBacklogBytes", Unit.BYTES, "Compaction backlog.");
    public static final Metric ENGINE_LEVEL0_FILES = gauge("engineLevel0Files", Unit.NONE, "Files in level 0.");
    public static final Metric ENGINE_GROUP_COMPACTIONS = count("engineGroupCompactions", "Buffers merged.");
    public static final Metric ENGINE_WRITER_COMPACTIONS =
            count("engineWriterCompactions", "Buffers that a writer had to merge.");
    public static final Metric ENGINE_MODEL_SPLITS = count("engineModelSplits", "Models added.");
    public static final Metric ENGINE_MODEL_MERGES = count("engineModelMerges", "Models dropped.");
    public static final Metric ENGINE_GROUP_SPLITS = count("engineGroupSplits", "Groups split.");
    public static final Metric ENGINE_GROUP_MERGES = count("engineGroupMerges", "Groups merged.");
    public static final Metric ENGINE_ROOT_RETRAININGS = count("engineRootRetrainings", "Root models refitted.");
    public static final Metric ENGINE_DROPPED_TOMBSTONES = count("engineDroppedTombstones", "Deleted keys freed.");
    public static final Metric WAL_BYTES = bytes("walBytes", "Batches written to the external log, with padding.");
    public static final Metric WAL_DIRECT_BYTES = bytes("walDirectBytes", "Batches written with direct I/O.");
    public static final Metric WAL_SYNCER_NANOS = nanos("walSyncerNanos", "The syncers' working time.");
    public static final Metric WAL_CHECKPOINTS = count("walCheckpoints", "Times that log segments were freed.");

    // Threads, processes and machines
    public static final Metric PINNED_CPU = gauge("pinnedCpu", Unit.NONE, "The CPU of the role's loop.");
    public static final Metric THREAD_CPU_NANOS = nanos("threadCpuNanos", "Time that the thread ran.");
    public static final Metric THREAD_RUN_QUEUE_NANOS = nanos("threadRunQueueNanos", "Time waiting for a CPU.");
    public static final Metric THREAD_SLEEP_NANOS = nanos("threadSleepNanos", "Time that the thread slept.");
    public static final Metric THREAD_PREEMPTIONS = count("threadPreemptions", "Times that the thread was preempted.");
    public static final Metric PROCESS_CPU_NANOS = nanos("processCpuNanos", "CPU time of the process.");
    public static final Metric GC_PAUSE_NANOS = nanos("gcPauseNanos", "Time in garbage collection pauses.");
    public static final Metric JIT_NANOS = nanos("jitNanos", "Time in the JIT compiler.");
    public static final Metric ENGINE_THREADS_CPU_NANOS =
            nanos("engineThreadsCpuNanos", "CPU time of the engine's own threads.");
    public static final Metric DISK_WRITTEN_BYTES = bytes("diskWrittenBytes", "What the process wrote to disk.");
    public static final Metric MACHINE_USED_NANOS = nanos("machineUsedNanos", "CPU time of all programs.");

    /** What the names of a P4 program's counters start with. */
    public static final String P4_COUNTER = "p4.counter.";

    /** The same for its registers. Results give their values, and not their growth. */
    public static final String P4_REGISTER = "p4.register.";

    private Metrics() {}

    /** The declared metric. A name from a user's binding or engine is taken for a counter in the unit that it ends in. */
    public static Metric named(String name) {
        Unit unit = name.endsWith("Nanos") ? Unit.NANOS : name.endsWith("Bytes") ? Unit.BYTES : Unit.NONE;
        return BY_NAME.getOrDefault(
                name,
                new Metric(
                        name,
                        unit,
                        isRegister(name) ? Kind.GAUGE : Kind.COUNTER,
                        "What results.json calls " + name + "."));
    }

    public static boolean isRegister(String name) {
        return name.startsWith(P4_REGISTER);
    }

    public static boolean isOfProgram(String name) {
        return name.startsWith(P4_COUNTER) || isRegister(name);
    }

    /** One CPU's idle time, such as {@code cpu3IdleNanos}. */
    public static Metric idleNanos(int cpu) {
        return new Metric("cpu" + cpu + "IdleNanos", Unit.NANOS, Kind.COUNTER, "Time that the CPU was idle.");
    }

    public static boolean isIdleNanos(String name) {
        return name.startsWith("cpu") && name.endsWith("IdleNanos");
    }

    private static Metric count(String name, String description) {
        return declare(new Metric(name, Unit.NONE, Kind.COUNTER, description));
    }

    private static Metric nanos(String name, String description) {
        return declare(new Metric(name, Unit.NANOS, Kind.COUNTER, description));
    }

    private static Metric bytes(String name, String description) {
        return declare(new Metric(name, Unit.BYTES, Kind.COUNTER, description));
    }

    private static Metric gauge(String name, Unit unit, String description) {
        return declare(new Metric(name, unit, Kind.GAUGE, description));
    }

    private static Metric declare(Metric metric) {
        if (BY_NAME.putIfAbsent(metric.name(), metric) != null) {
            throw new IllegalStateException(metric.name() + " is declared twice");
        }
        return metric;
    }
}
