package io.reachbench.harness.report;

import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Rows of text in aligned columns: the first few to the left, and the rest, which hold numbers, to the right. */
public final class Grid {
    private final int leftColumns;
    private final List<List<String>> rows = new ArrayList<>();

    record Column<T>(String heading, boolean shown, Function<T, String> cell) {
        Column(String heading, Function<T, String> cell) {
            this(heading, true, cell);
        }
    }

    public Grid(int leftColumns) {
        this.leftColumns = leftColumns;
    }

    public void add(String... cells) {
        rows.add(List.of(cells));
    }

    /** A row of headings, and a row for each item. Columns that are not shown are left out. */
    static <T> Grid of(int leftColumns, List<Column<T>> columns, List<T> items) {
        List<Column<T>> shown = columns.stream().filter(Column::shown).toList();
        Grid grid = new Grid(leftColumns);
        grid.rows.add(shown.stream().map(Column::heading).toList());
        items.forEach(item -> grid.rows.add(
                shown.stream().map(column -> column.cell().apply(item)).toList()));
        return grid;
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
