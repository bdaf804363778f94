package io.reachbench.harness.sweep;

import io.reachbench.api.BadInputException;
import io.reachbench.api.Binding;
import io.reachbench.api.Setting;
import io.reachbench.api.Settings;
import io.reachbench.harness.config.Catalog;
import io.reachbench.harness.config.Configuration;
import io.reachbench.harness.experiment.TrialRuntime;
import io.reachbench.text.Secrets;
import java.util.List;

/**
 * A binding as a comparison names it. {@code BINDING:NAME=VALUE} is a variant of it, so that one binding can be set
 * beside itself.
 *
 * @param name in the results
 * @param own the variant's properties, which win over all others
 */
public record ComparedBinding(String name, Binding binding, Settings own) {
    /** The binding's part of a name. */
    public static String bindingOf(String text) {
        return text.split(":", -1)[0];
    }

    /** Throws {@link BadInputException} unless the binding reads each property that {@code text} sets. */
    public static ComparedBinding of(Binding binding, TrialRuntime runtime, String text) {
        List<Setting<?>> declared = Catalog.declaredFor(binding, runtime.settings());
        List<String> parts = List.of(text.split(":", -1));
        Settings own = Settings.empty();
        StringBuilder name = new StringBuilder(binding.name());
        for (String part : parts.subList(1, parts.size())) {
            int equals = part.indexOf('=');
            if (equals < 1) {
                throw new BadInputException(text + ": expected BINDING:NAME=VALUE, with a colon before each property");
            }
            String property = part.substring(0, equals);
            if (!canVary(property, declared)) {
                throw new BadInputException(text + ": no run of " + binding.name() + " reads " + property);
            }
            own = own.with(property, part.substring(equals + 1));
            name.append(':').append(Secrets.maskArgument(part));
        }
        declared.forEach(own::get);
        return new ComparedBinding(name.toString(), binding, own);
    }

    /** Whether a run reads the property. Those that describe the whole experiment cannot differ between its runs. */
    static boolean canVary(String property, List<Setting<?>> declared) {
        return !property.startsWith("experiment.") && Catalog.declares(declared, property);
    }

    Settings settingsIn(Configuration configuration) {
        return configuration.settingsFor(binding).with(own);
    }
}
