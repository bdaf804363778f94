package io.reachbench.harness.speed;

import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;

/** When a side is measured: for {@code seconds}, after it has run for {@code warmupSeconds}. */
public record MeasuredPeriod(int warmupSeconds, int seconds) {
    static MeasuredPeriod fromArguments(String[] arguments) {
        return new MeasuredPeriod(Integer.parseInt(arguments[0]), Integer.parseInt(arguments[1]));
    }

    List<String> toArguments() {
        return List.of("" + warmupSeconds, "" + seconds);
    }

    /** Watches a total that other threads raise, and prints its rate as YCSB would. */
    void report(LongSupplier operations) throws InterruptedException {
        TimeUnit.SECONDS.sleep(warmupSeconds);
        long began = System.nanoTime();
        long before = operations.getAsLong();
        TimeUnit.SECONDS.sleep(seconds);
        double rate = (double) (operations.getAsLong() - before) * 1e9 / (double) (System.nanoTime() - began);
        System.out.println(Throughputs.OVERALL + rate);
    }
}
