package io.reachbench.harness.cli;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine;

/** Reads {@code 3%} as 0.03. A bare number could mean either, so it is refused. */
final class Percentage implements CommandLine.ITypeConverter<Double> {
    private static final Pattern FORM = Pattern.compile("(\\d{1,2}(?:\\.\\d{0,6})?|\\.\\d{1,6}) ?%");

    @Override
    public Double convert(String text) {
        Matcher number = FORM.matcher(text.strip());
        if (!number.matches()) {
            throw new CommandLine.TypeConversionException(
                    "'" + text + "' is not a percentage below 100 with its sign, such as 3% or 0.5%");
        }
        return Double.parseDouble(number.group(1)) / 100;
    }
}
