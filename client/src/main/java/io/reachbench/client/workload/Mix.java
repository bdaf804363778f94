package io.reachbench.client.workload;

import io.reachbench.api.BadInputException;
import io.reachbench.api.Setting;
import io.reachbench.api.Settings;
import java.util.Arrays;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** The share of each action among a run's operations. */
final class Mix {
    private static final Action[] ACTIONS = Action.values();

    private final double[] weights;
    private final double total;
    private final AliasTable table;

    Mix(Settings settings) {
        weights = Arrays.stream(ACTIONS)
                .mapToDouble(action -> settings.get(weightOf(action)))
                .toArray();
        total = Arrays.stream(weights).sum();
        // A file that is only for loading may have no mix, and then nothing is drawn.
        table = new AliasTable(total == 0 ? new double[] {1} : weights);
    }

    void requireAnAction() {
        if (total == 0) {
            throw new BadInputException("there is nothing to run: readproportion and all other proportions are 0");
        }
    }

    Action next(SplittableRandom random) {
        return ACTIONS[table.pick(random.nextLong())];
    }

    boolean has(Action action) {
        return weights[action.ordinal()] > 0;
    }

    void warnIfReweighted(Consumer<String> warnings) {
        if (Math.abs(total - 1) > 1e-6) {
            warnings.accept(String.format(
                    Locale.ROOT, "The proportions add up to %.4g, not 1, so the mix is %s.", total, this));
        }
    }

    @Override
    public String toString() {
        return Arrays.stream(ACTIONS)
                .filter(this::has)
                .map(action -> String.format(
                        Locale.ROOT,
                        "%.3g%% %s",
                        100 * weights[action.ordinal()] / total,
                        action.label().toLowerCase(Locale.ROOT)))
                .collect(Collectors.joining(", "));
    }

    private static Setting<Double> weightOf(Action action) {
        return switch (action) {
            case READ -> WorkloadSettings.READS;
            case UPDATE -> WorkloadSettings.UPDATES;
            case INSERT -> WorkloadSettings.INSERTS;
            case SCAN -> WorkloadSettings.SCANS;
            case DELETE -> WorkloadSettings.DELETES;
            case READ_MODIFY_WRITE -> WorkloadSettings.READ_MODIFY_WRITES;
        };
    }
}
