package io.reachbench.client.workload;

import io.reachbench.api.Operation;
import io.reachbench.api.Settings;
import io.reachbench.api.Status;
import java.util.HashMap;
import java.util.Map;
import java.util.SplittableRandom;

/** One lane of a workload, stepped by hand. */
final class Script {
    final Operation operation = new Operation(ended -> {});
    final Transaction transaction;

    Script(Workload workload) {
        transaction = workload.join(new SplittableRandom(1)).apply(operation);
    }

    /** Takes properties as {@code name=value}, with spaces between them. */
    static CoreWorkload workload(String properties) {
        Settings settings = Settings.empty();
        for (String property : properties.split(" ", -1)) {
            int equals = property.indexOf('=');
            settings = settings.with(property.substring(0, equals), property.substring(equals + 1));
        }
        return new CoreWorkload(settings);
    }

    String nextKey() {
        transaction.begin();
        return operation.key().toString();
    }

    long end(Status status) {
        operation.complete(status);
        return transaction.advance(transaction.verdict());
    }

    Map<String, Integer> countKeys(int operations) {
        Map<String, Integer> counts = new HashMap<>();
        for (int i = 0; i < operations; i++) {
            counts.merge(nextKey(), 1, Integer::sum);
            end(Status.OK);
        }
        return counts;
    }
}
