package io.reachbench.client.workload;

import io.reachbench.api.Operation;

/** What a workload counts as one operation. */
public enum Action {
    READ,
    UPDATE,
    INSERT,
    SCAN,
    DELETE,
    READ_MODIFY_WRITE;

    /** The action that consists of just one request of this kind. */
    public static Action of(Operation.Kind kind) {
        return switch (kind) {
            case READ -> READ;
            case UPDATE -> UPDATE;
            case INSERT -> INSERT;
            case SCAN -> SCAN;
            case DELETE -> DELETE;
        };
    }

    /** The name in YCSB's output. */
    public String label() {
        return name().replace('_', '-');
    }
}
