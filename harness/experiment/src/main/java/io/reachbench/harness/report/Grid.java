package io.reachbench.harness.report;

import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;

/** Rows of text in aligned columns: the first few to the left, and the rest, which hold numbers, to the right. */
public final class Grid {
    private final int leftColumns;
    private final List<List<String>> rows = new ArrayList<>();

    public Grid(int leftColumns) {
        this.leftColumns = leftColumns;
    }

    public void add(String... cells) {
        rows.add(new ArrayList<>(List.of(cells)));
    }

    /** Takes out the column with this heading, unless it applies. */
    void keepIf(boolean applies, String heading) {
        int column = rows.get(0).lastIndexOf(heading);
        if (!applies && column >= 0) {
            rows.forEach(row -> row.remove(column));
        }
    }

    public void print(PrintWriter out) {
        for (List<String> row : rows) {
            StringBuilder line = new StringBuilder();
            for (int column = 0; column < row.size(); column++) {
                String cell = row.get(column);
                String padding = " ".repeat(width(column) - cell.length());
                line.append(column < leftColumns ? cell + padding : padding + cell)
                        .append("   ");
            }
            out.println(line.toString().stripTrailing());
        }
    }

    private int width(int column) {
        return rows.stream().mapToInt(row -> row.get(column).length()).max().orElse(0);
    }
}
