package io.reachbench.harness.simulation;

import io.reachbench.api.BadInputException;
import io.reachbench.api.Bytes;
import io.reachbench.api.Operation;
import io.reachbench.api.Row;
import io.reachbench.client.workload.CoreWorkload;
import io.reachbench.client.workload.Transaction;
import io.reachbench.client.workload.WorkloadSource;
import io.reachbench.protocol.codec.KeyCodec;
import io.reachbench.protocol.codec.OperationCodec;
import io.reachbench.protocol.codec.StoreCommand;
import io.reachbench.server.store.StoredRecord;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import java.util.function.ToIntFunction;

/** The records that a workload's load phase stores, in the form in which servers store them. For one thread's use. */
public final class LoadedRecords {
    /** Takes one record. Both strings are valid only during the call. */
    public interface Sink {
        void put(int server, Bytes key, Bytes value);
    }

    private static final int RECORDS_BETWEEN_CHECKS = 1 << 16;

    private final RackModel model;
    private final WorkloadSource workload;
    private final OperationCodec codec;
    private final Operation operation = new Operation(ended -> {});
    private final StoreCommand command = new StoreCommand();
    private final StoredRecord record = new StoredRecord();

    public LoadedRecords(RackModel model) {
        this.model = model;
        workload = model.workload();
        codec = new OperationCodec(workload.fieldNames());
    }

    /** Goes through those of the wanted servers, in the order of the load. Throws {@link CancellationException} once {@code stop} holds. */
    public void forEach(IntPredicate wanted, Sink sink, BooleanSupplier stop) {
        ToIntFunction<Bytes> serverOfKey = model.topology().serverOfKey();
        long limit = workload instanceof CoreWorkload core ? core.recordsToLoad() : Long.MAX_VALUE;
        try (DrawnOperations load = new DrawnOperations(workload.loadPhase(), model.seed(), limit)) {
            Transaction insert = load.transactionFor(operation);
            for (long drawn = 0; load.next(insert, () -> true); drawn++) {
                int server = serverOfKey.applyAsInt(operation.key());
                if (wanted.test(server)) {
                    sink.put(server, command.key(), encode());
                }
                if (drawn % RECORDS_BETWEEN_CHECKS == 0 && stop.getAsBoolean()) {
                    throw new CancellationException();
                }
            }
        }
    }

    /** Works a record out from its key, so that nothing need be loaded. Empty if the run scans, or is a trace. */
    Optional<ModelledEngine.LoadedRecord> byKey() {
        if (!(workload instanceof CoreWorkload core) || model.scans()) {
            return Optional.empty();
        }
        Consumer<Row> fields = core.loadedFields();
        int prefix = KeyCodec.storedKey(core.table(), new byte[0]).length;
        return Optional.of((key, value) -> {
            operation.reset(Operation.Kind.INSERT, core.table()).key().set(key.array(), prefix, key.length() - prefix);
            fields.accept(operation.row());
            value.set(encode());
        });
    }

    private Bytes encode() {
        String fault = codec.encode(operation, command);
        if (fault != null) {
            throw new BadInputException("cannot load the records: " + fault);
        }
        return record.set(
                        0,
                        command.shape(),
                        command.content().array(),
                        0,
                        command.content().length())
                .bytes();
    }
}
