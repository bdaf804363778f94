package io.reachbench.client.workload;

/** A generalized Pareto distribution of lengths, as in Cao et al., FAST 2020. */
record Pareto(double shape, double scale) {
    static Pareto parse(String text) {
        String[] parts = text.split("\\s*,\\s*", -1);
        if (parts.length != 2) {
            throw new IllegalArgumentException();
        }
        return new Pareto(Lengths.positive(parts[0]), Lengths.positive(parts[1]));
    }

    /** As in RocksDB's db_bench, a draw above the range is taken modulo its top, and one below it is raised. */
    Lengths within(Lengths range) {
        return new Lengths(range.min(), range.max(), random -> {
            double drawn = Math.ceil(scale * (Math.pow(1 - random.nextDouble(), -shape) - 1) / shape);
            return Math.max(range.min(), (int) (drawn > range.max() ? drawn % range.max() : drawn));
        });
    }
}
