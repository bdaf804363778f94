package io.reachbench.harness.report.figure;

import io.reachbench.harness.report.figure.Chart.Axis;
import io.reachbench.harness.report.figure.Chart.Datum;
import io.reachbench.harness.report.figure.Chart.Series;
import io.reachbench.harness.report.figure.Chart.Tick;
import io.reachbench.harness.report.figure.Drawing.At;
import io.reachbench.harness.report.figure.Drawing.Label;
import io.reachbench.harness.report.figure.Drawing.Stroke;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/**
 * Lays a chart out for one column of a two-column paper, at the size at which it is printed. It has no title, which is
 * the caption's job. If its categories do not fit side by side, they become rows, and the chart grows downwards.
 */
final class ChartLayout {
    /** 3.33 inches. */
    private static final double WIDTH = 240;

    private static final double PLOT_HEIGHT = 108;
    private static final double LEAST_PLOT_HEIGHT = 44;
    private static final double TITLE_SIZE = 8;
    private static final double TEXT_SIZE = 7;
    private static final double VALUE_SIZE = 6;
    private static final double LINE = 8;
    private static final double TITLE_LINE = 9;
    private static final double GAP = 3;
    private static final double KEY_WIDTH = 16;
    private static final double SIDE_LABEL_ROOM = 90;

    /** About what is left of the width beside an axis of numbers. */
    private static final double USUAL_PLOT_WIDTH = 185;

    private static final double THINNEST_BAR = 4;
    private static final double WIDEST_BAR = 26;

    /** The part of a category's room that its bars take. */
    private static final double BARS_SHARE = 0.8;

    private static final int MAX_LABEL_LINES = 3;
    private static final int MAX_SYMBOLS = 12;
    private static final Stroke AXIS = new Stroke(Drawing.BLACK, 0.5);
    private static final Stroke GRID = new Stroke("#d9d9d9", 0.4);

    /** An entry of the legend, by the top left corner of its key. */
    private record Key(Series series, List<String> lines, At at) {}

    private final Chart chart;
    private final Typeface font;
    private final List<Series> bars;
    private final boolean sideways;
    private final Axis side;
    private final Axis bottom;
    private final List<Key> keys = new ArrayList<>();
    private final List<Label> values = new ArrayList<>();
    private final List<String> sideTitle;
    private final List<String> bottomTitle;
    private final double left;
    private final double top;
    private final double plotWidth;
    private final double plotHeight;
    private final double bottomLabelsHeight;
    private final Drawing drawing;
    private final Marks marks;

    private ChartLayout(Chart chart, Typeface font) {
        this.chart = chart;
        this.font = font;
        bars = chart.series().stream().filter(Series::isBars).toList();
        sideways = chart.x().categorical()
                && !chart.x().ordered()
                && chart.series().stream().noneMatch(Series::isLine)
                && !fitsSideBySide();
        side = sideways ? chart.x() : chart.y();
        bottom = sideways ? chart.y() : chart.x();
        boolean labelled = chart.series().stream()
                .flatMap(series -> series.data().stream())
                .anyMatch(datum -> datum.y() != null && !datum.label().isEmpty());
        top = placeLegend() + (labelled ? LINE : TEXT_SIZE / 2) + 1;
        plotHeight = side.categorical()
                ? Math.max(
                        sideways ? LEAST_PLOT_HEIGHT : 0.75 * PLOT_HEIGHT,
                        side.ticks().size() * rowHeight(labelled))
                : PLOT_HEIGHT;
        sideTitle = font.wrap(side.name(), TITLE_SIZE, plotHeight + 2 * Math.min(top, 2 * LINE));
        left = 1
                + TITLE_LINE * sideTitle.size()
                + 2 * GAP
                + side.ticks().stream()
                        .mapToDouble(tick -> font.widest(sideLabel(tick), TEXT_SIZE))
                        .max()
                        .orElse(0);
        double lastLabel = bottom.categorical()
                ? 0
                : font.width(bottom.ticks().get(bottom.ticks().size() - 1).label(), TEXT_SIZE) / 2;
        plotWidth = WIDTH
                - left
                - Math.max(Math.max(GAP, lastLabel + 1), sideways && !bars.isEmpty() ? widestValue() + GAP : 0);
        bottomTitle = font.wrap(bottom.name(), TITLE_SIZE, plotWidth);
        bottomLabelsHeight = GAP
                + LINE
                        * bottom.ticks().stream()
                                .mapToInt(tick -> bottomLabel(tick).size())
                                .max()
                                .orElse(0);
        drawing = new Drawing(
                WIDTH, Math.ceil(top + plotHeight + bottomLabelsHeight + TITLE_LINE * bottomTitle.size() + GAP + 1));
        marks = new Marks(drawing);
    }

    static Drawing draw(Chart chart, Typeface font) {
        ChartLayout layout = new ChartLayout(chart, font);
        layout.drawSideAxis();
        layout.drawBottomAxis();
        // An outline is larger than a solid symbol, which shows within it where the two agree.
        chart.series().stream()
                .sorted(Comparator.comparing(series -> !series.hollow()))
                .forEach(layout::drawSeries);
        layout.drawFrame();
        layout.values.forEach(layout::drawValue);
        layout.keys.forEach(layout::drawKey);
        return layout.drawing;
    }

    private boolean fitsSideBySide() {
        double room = (chart.y().categorical() ? 0.7 : 1)
                * USUAL_PLOT_WIDTH
                / chart.x().ticks().size();
        return BARS_SHARE * room >= THINNEST_BAR * bars.size()
                && chart.x().ticks().stream().allMatch(tick -> fits(tick.label(), room));
    }

    private boolean fits(String label, double room) {
        return font.widest(Typeface.words(label).stream().map(String::strip).toList(), TEXT_SIZE) <= room - 2
                && font.wrap(label, TEXT_SIZE, room - 2).size() <= MAX_LABEL_LINES;
    }

    /** Returns its height. Entries stand in as many equal columns as fit. */
    private double placeLegend() {
        List<Series> named = chart.legend() ? chart.series() : List.of();
        double room = WIDTH - KEY_WIDTH - 3 * GAP;
        double column = KEY_WIDTH
                + 3 * GAP
                + named.stream()
                        .mapToDouble(series -> Math.min(room, font.width(series.name(), TEXT_SIZE)))
                        .max()
                        .orElse(0);
        int columns = Math.max(1, Math.min(named.size(), (int) (WIDTH / column)));
        double y = 1;
        double rowHeight = 0;
        for (int i = 0; i < named.size(); i++) {
            y += i % columns == 0 ? rowHeight : 0;
            List<String> lines = font.wrap(named.get(i).name(), TEXT_SIZE, room);
            keys.add(new Key(
                    named.get(i), lines, new At((WIDTH - columns * column) / 2 + GAP + i % columns * column, y)));
            rowHeight = LINE * Math.max(1, lines.size()) + 1;
        }
        return y + rowHeight;
    }

    private double rowHeight(boolean labelled) {
        int lines = side.ticks().stream()
                .mapToInt(tick -> sideLabel(tick).size())
                .max()
                .orElse(1);
        double ofData = bars.isEmpty()
                ? (labelled ? 2 * LINE : 0)
                : bars.size() * (bars.size() > 3 ? THINNEST_BAR : VALUE_SIZE + 1) / BARS_SHARE;
        return Math.max(LINE * lines + (lines > 1 ? GAP : 0), ofData);
    }

    private List<String> sideLabel(Tick tick) {
        return font.wrap(tick.label(), TEXT_SIZE, SIDE_LABEL_ROOM);
    }

    private List<String> bottomLabel(Tick tick) {
        double room = plotWidth / bottom.ticks().size();
        boolean wraps = bottom.categorical()
                && (!bottom.ordered()
                        && (chart.series().stream().noneMatch(Series::isLine) || fits(tick.label(), room)));
        return wraps ? font.wrap(tick.label(), TEXT_SIZE, room - 2) : List.of(tick.label());
    }

    private double across(double value) {
        return left + plotWidth * bottom.place(value);
    }

    /** Categories run downwards, and numbers upwards. */
    private double down(double value) {
        return top + plotHeight * (side.categorical() ? side.place(value) : 1 - side.place(value));
    }

    private At at(double x, double y) {
        return sideways ? new At(across(y), down(x)) : new At(across(x), down(y));
    }

    private void drawSideAxis() {
        double lastY = Double.NEGATIVE_INFINITY;
        for (Tick tick : side.ticks()) {
            double y = down(tick.value());
            if (bars.isEmpty() || !sideways) {
                drawing.line(GRID, new At(left, y), new At(left + plotWidth, y));
            }
            drawing.line(AXIS, new At(left - 2, y), new At(left, y));
            if (Math.abs(y - lastY) >= TEXT_SIZE) {
                List<String> lines = sideLabel(tick);
                lines(lines, left - GAP - 0.5, y + 2.5 - LINE * (lines.size() - 1) / 2, TEXT_SIZE, 1);
                lastY = y;
            }
        }
        for (int i = 0; i < sideTitle.size(); i++) {
            drawing.shapes.add(new Label(
                    sideTitle.get(i), new At(TITLE_LINE * (i + 1) - 1, top + plotHeight / 2), TITLE_SIZE, 0.5, false));
        }
    }

    private void drawBottomAxis() {
        double base = top + plotHeight;
        double widest = bottom.ticks().stream()
                .mapToDouble(tick -> font.widest(bottomLabel(tick), TEXT_SIZE))
                .max()
                .orElse(0);
        double needed = (widest + GAP) * bottom.ticks().size() / plotWidth;
        int every =
                bottom.categorical() && bottom.ordered() && needed > 1 ? Integer.highestOneBit((int) needed) * 2 : 1;
        double free = Double.NEGATIVE_INFINITY;
        for (int i = 0; i < bottom.ticks().size(); i += every) {
            Tick tick = bottom.ticks().get(i);
            double x = across(tick.value());
            if (sideways) {
                drawing.line(GRID, new At(x, top), new At(x, base));
            }
            drawing.line(AXIS, new At(x, base), new At(x, base + 2));
            List<String> lines = bottomLabel(tick);
            double half = font.widest(lines, TEXT_SIZE) / 2;
            if (x - half >= free) {
                lines(lines, Math.min(x, WIDTH - half), base + GAP + TEXT_SIZE - 1, TEXT_SIZE, 0.5);
                free = x + half + (bottom.categorical() ? 1 : GAP);
            }
        }
        lines(bottomTitle, left + plotWidth / 2, base + bottomLabelsHeight + TITLE_LINE, TITLE_SIZE, 0.5);
    }

    private void drawFrame() {
        drawing.line(
                AXIS, new At(left, top), new At(left, top + plotHeight), new At(left + plotWidth, top + plotHeight));
        Double reference = chart.reference();
        if (reference != null) {
            drawing.line(
                    new Stroke(Drawing.BLACK, 0.5, List.of(2.0, 1.5)),
                    at(chart.x().min(), reference),
                    at(chart.x().max(), reference));
        }
    }

    private void drawSeries(Series series) {
        if (series.isBars()) {
            series.data().forEach(datum -> drawBar(series, datum));
            return;
        }
        List<At> unbroken = new ArrayList<>();
        for (Datum datum : series.isLine() ? series.data() : List.<Datum>of()) {
            pointOf(datum).ifPresentOrElse(unbroken::add, () -> {
                marks.line(unbroken, series);
                unbroken.clear();
            });
        }
        marks.line(unbroken, series);
        int every = series.isLine() ? 1 + (series.data().size() - 1) / MAX_SYMBOLS : 1;
        for (int i = 0; i < series.data().size(); i += every) {
            Datum datum = series.data().get(i);
            pointOf(datum).ifPresent(point -> {
                drawWhisker(datum.x(), datum);
                marks.symbol(point, series);
                drawLabelOfMark(datum.label(), point);
            });
        }
    }

    /** A logarithmic axis has no place for zero. */
    private Optional<At> pointOf(Datum datum) {
        Double y = datum.y();
        return y == null || (chart.y().log() && y <= 0) ? Optional.empty() : Optional.of(at(datum.x(), y));
    }

    private void drawLabelOfMark(String label, At point) {
        // Without room for the names of a tie, the lead alone is given.
        String fitting =
                font.width(label, VALUE_SIZE) <= plotWidth / bottom.ticks().size()
                        ? label
                        : label.replaceFirst(" .*", "");
        if (!fitting.isEmpty()) {
            drawing.text(fitting, point.x(), point.y() - GAP - 1, VALUE_SIZE, 0.5);
        }
    }

    private void drawBar(Series series, Datum datum) {
        double category =
                (sideways ? plotHeight : plotWidth) / chart.x().ticks().size();
        double width = Math.min(WIDEST_BAR / category, BARS_SHARE / bars.size());
        double centre = datum.x() + width * (bars.indexOf(series) - (bars.size() - 1) / 2.0);
        double start = chart.y().min();
        double value = Objects.requireNonNullElse(datum.y(), start);
        if (datum.y() != null) {
            marks.bar(
                    at(centre - 0.45 * width, start),
                    at(centre + 0.45 * width, value),
                    Objects.requireNonNullElse(datum.look(), series.look()),
                    series.hollow());
            drawWhisker(centre, datum);
        }
        At end = at(centre, Math.max(value, Objects.requireNonNullElse(datum.high(), value)));
        double room = width * category;
        if (sideways) {
            if (datum.y() == null || room >= VALUE_SIZE) {
                values.add(new Label(datum.label(), new At(end.x() + 2, end.y() + 2), VALUE_SIZE, 0, true));
            }
        } else if (datum.y() == null) {
            drawing.shapes.add(new Label(datum.label(), new At(end.x() + 2, end.y() - 2), VALUE_SIZE, 0, false));
        } else if (widestValue() <= (bars.size() == 1 ? category : room)) {
            values.add(new Label(datum.label(), new At(end.x(), end.y() - 2), VALUE_SIZE, 0.5, true));
        }
    }

    /** On white, so that no line strikes it through. */
    private void drawValue(Label value) {
        double width = font.width(value.text(), VALUE_SIZE);
        double start = value.at().x() - value.anchor() * width;
        double middle = value.at().y() - 2.1;
        drawing.line(new Stroke(Drawing.WHITE, VALUE_SIZE - 1), new At(start, middle), new At(start + width, middle));
        drawing.shapes.add(value);
    }

    private double widestValue() {
        return font.widest(
                bars.stream()
                        .flatMap(series -> series.data().stream())
                        .filter(datum -> datum.y() != null)
                        .map(Datum::label)
                        .toList(),
                VALUE_SIZE);
    }

    private void drawWhisker(double x, Datum datum) {
        if (datum.low() != null && datum.high() != null) {
            marks.whisker(at(x, datum.low()), at(x, datum.high()));
        }
    }

    private void drawKey(Key key) {
        Series series = key.series();
        double x = key.at().x();
        double y = key.at().y() + LINE / 2;
        if (series.isBars()) {
            marks.bar(new At(x + GAP, y - GAP), new At(x + KEY_WIDTH, y + GAP), series.look(), series.hollow());
        } else {
            marks.line(series.isLine() ? List.of(new At(x, y), new At(x + KEY_WIDTH, y)) : List.of(), series);
            marks.symbol(new At(x + KEY_WIDTH / 2, y), series);
        }
        lines(key.lines(), x + KEY_WIDTH + GAP, y + 2.5, TEXT_SIZE, 0);
    }

    private void lines(List<String> lines, double x, double firstBaseline, double size, double anchor) {
        for (int i = 0; i < lines.size(); i++) {
            drawing.text(lines.get(i), x, firstBaseline + (size + 1) * i, size, anchor);
        }
    }
}
