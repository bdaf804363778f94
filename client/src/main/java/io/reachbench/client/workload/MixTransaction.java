package io.reachbench.client.workload;

import io.reachbench.api.Operation;
import io.reachbench.api.Operation.Kind;
import io.reachbench.api.Status;
import java.util.Objects;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** One operation of the run phase: an action drawn from the mix, on a record drawn from the request distribution. */
final class MixTransaction extends Transaction {
    /**
     * One thread's random choices.
     *
     * @param afterReads for the updates of read-modify-writes, whose order is the store's and must not move the others
     */
    record Choices(SplittableRandom random, SplittableRandom afterReads, Mix mix, KeyDraws keys, Lengths scanLengths) {}

    private final CoreWorkload.Table table;
    private final InsertCounter inserts;
    private final Choices choices;
    private final @Nullable Integrity integrity;
    private final InsertCounter.Ticket ticket = new InsertCounter.Ticket();
    private final Integrity.@Nullable ScanCheck scanCheck;
    private Action action = Action.READ;

    MixTransaction(
            Operation operation,
            CoreWorkload.Table table,
            InsertCounter inserts,
            Choices choices,
            @Nullable Integrity integrity) {
        super(operation);
        this.table = table;
        this.inserts = inserts;
        this.choices = choices;
        this.integrity = integrity;
        scanCheck = integrity == null ? null : integrity.new ScanCheck(operation);
    }

    @Override
    public Action begin() {
        SplittableRandom random = choices.random();
        action = choices.mix().next(random);
        if (action == Action.INSERT) {
            table.keys().write(inserts.begin(ticket), operation.key());
        } else {
            choices.keys().next(inserts.existing(), operation.key());
        }
        switch (action) {
            case READ, READ_MODIFY_WRITE ->
                start(Kind.READ).wantFields(table.fields().toRead(random));
            case SCAN -> startScan(random);
            case UPDATE -> startUpdate(random);
            case INSERT -> table.fields().fillForInsert(start(Kind.INSERT).row(), random, integrity);
            case DELETE -> start(Kind.DELETE);
        }
        return action;
    }

    @Override
    public Status verdict() {
        Status status = operation.status();
        if (integrity == null || status != Status.OK) {
            return status;
        }
        return switch (operation.kind()) {
            case READ -> integrity.checkRead(operation);
            case SCAN -> Objects.requireNonNull(scanCheck).finish();
            case INSERT, UPDATE, DELETE -> status;
        };
    }

    @Override
    public boolean checksData() {
        return integrity != null
                && operation.status().answered()
                && (operation.kind() == Kind.READ || operation.kind() == Kind.SCAN);
    }

    @Override
    public String cause() {
        return integrity != null && operation.status() == Status.OK ? integrity.fault() : super.cause();
    }

    @Override
    public long advance(Status verdict) {
        if (action == Action.INSERT) {
            inserts.end(ticket, verdict.answered());
        } else if (action == Action.READ_MODIFY_WRITE && operation.kind() == Kind.READ && verdict.answered()) {
            startUpdate(choices.afterReads());
            return 0;
        }
        return DONE;
    }

    private void startScan(SplittableRandom random) {
        start(Kind.SCAN)
                .wantFields(table.fields().toRead(random))
                .limitScan(choices.scanLengths().next(random));
        if (scanCheck != null) {
            scanCheck.begin();
        }
    }

    private void startUpdate(SplittableRandom random) {
        table.fields().fillForUpdate(start(Kind.UPDATE).row(), random, integrity);
    }

    private Operation start(Kind kind) {
        return operation.reset(kind, table.name());
    }
}
