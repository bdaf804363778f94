package io.reachbench.bindings.stock;

import java.io.IOException;
import java.lang.reflect.Field;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import site.ycsb.measurements.Measurements;
import site.ycsb.measurements.exporter.MeasurementsExporter;

/** What a binding reported to YCSB's {@link Measurements}. Like {@link StockSession}, it is defined by the binding's loader. */
public final class StockMeasurements {
    private StockMeasurements() {}

    /** Gives each row's section and name, and its value. */
    public static void export(BiConsumer<List<String>, Number> rows) throws IOException {
        Measurements.getMeasurements().exportMeasurements(new MeasurementsExporter() {
            @Override
            public void write(String section, String name, int value) {
                rows.accept(List.of(section, name), value);
            }

            @Override
            public void write(String section, String name, long value) {
                rows.accept(List.of(section, name), value);
            }

            @Override
            public void write(String section, String name, double value) {
                rows.accept(List.of(section, name), value);
            }

            @Override
            public void close() {}
        });
    }

    /** YCSB runs one phase in a process, so it has no way to start again, and bindings keep the one instance. */
    public static void clear() throws IllegalAccessException {
        for (Field field : Measurements.class.getDeclaredFields()) {
            if (field.getName().endsWith("Map")) {
                field.setAccessible(true);
                ((Map<?, ?>) field.get(Measurements.getMeasurements())).clear();
            }
        }
    }
}
