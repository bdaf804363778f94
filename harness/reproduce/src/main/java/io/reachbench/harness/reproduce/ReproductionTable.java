package io.reachbench.harness.reproduce;

import io.reachbench.harness.report.Grid;
import java.io.PrintWriter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Prints how far a reproduction is from the paper. */
public final class ReproductionTable {
    private ReproductionTable() {}

    public static void print(PrintWriter out, ReproductionFile file) {
        Grid grid = new Grid(2);
        grid.add("the authors' file", "figure", "cells", "median error", "largest");
        Stream.of(file.gains(), file.scalingNotes(), file.cells())
                .flatMap(List::stream)
                .collect(Collectors.groupingBy(
                        cell -> List.of(cell.file(), cell.table()), LinkedHashMap::new, Collectors.toList()))
                .forEach((name, cells) -> {
                    ReproductionFile.Errors errors = ReproductionFile.Errors.of(cells);
                    grid.add(
                            name.get(0),
                            name.get(1),
                            Integer.toString(errors.cells()),
                            percent(errors.median()),
                            percent(errors.largest()));
                });
        grid.print(out);
        ReproductionFile.Errors all = file.summary();
        if (all != null) {
            out.printf(
                    Locale.ROOT,
                    "%nThe gain over NoCache has a median error of %s in %d cells, and %d of them are within 25%%.%n",
                    percent(all.median()),
                    all.cells(),
                    all.within25Percent());
        }
        out.flush();
    }

    private static String percent(double share) {
        return String.format(Locale.ROOT, "%.1f%%", 100 * share);
    }
}
