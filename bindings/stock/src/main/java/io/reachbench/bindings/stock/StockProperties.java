package io.reachbench.bindings.stock;

import io.reachbench.api.Setting;
import io.reachbench.api.Settings;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Properties;

/** The properties for a YCSB binding, which parses them with {@code parseInt}, {@code parseBoolean} and {@code equals}. */
final class StockProperties {
    private StockProperties() {}

    /** Spells the values of {@code ours} as Java does: {@code 1000} for {@code 1e3}. Others pass as they were written. */
    static Properties of(Settings settings, List<Setting<?>> ours) {
        Properties properties = new Properties();
        properties.putAll(settings.asMap());
        ours.stream()
                .filter(settings::isSet)
                .forEach(setting ->
                        properties.put(setting.name(), spell(settings.get(setting), settings.text(setting))));
        return properties;
    }

    private static String spell(Object value, String written) {
        if (value instanceof Optional<?> optional) {
            return optional.map(inner -> spell(inner, written)).orElse(written);
        }
        if (value instanceof Number number) {
            return new BigDecimal(number.toString()).stripTrailingZeros().toPlainString();
        }
        if (value instanceof Boolean) {
            return value.toString();
        }
        boolean choice = value instanceof Enum
                || (value instanceof List<?> list && list.stream().allMatch(Enum.class::isInstance));
        return choice ? written.toLowerCase(Locale.ROOT) : written;
    }
}
