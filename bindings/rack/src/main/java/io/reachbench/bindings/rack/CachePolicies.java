package io.reachbench.bindings.rack;

import io.reachbench.api.BadInputException;
import io.reachbench.api.CachePolicy;
import io.reachbench.api.Setting;
import io.reachbench.api.Settings;
import io.reachbench.text.PluginCalls;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;

/** The policies that {@code cache.policy} can name. */
final class CachePolicies {
    private final Map<String, CachePolicy> byName = new LinkedHashMap<>();
    private final List<Setting<?>> settings = new ArrayList<>();
    private final Setting<String> choice;

    /** The first is the default. */
    CachePolicies(List<CachePolicy> policies) {
        for (CachePolicy policy : policies) {
            PluginCalls calls =
                    new PluginCalls("the policy " + policy.getClass().getName());
            String name = PluginCalls.requirePlainName(calls.beforeRun(policy::name), calls.plugin());
            if (byName.put(name, policy) != null) {
                throw new BadInputException("two policies are named '" + name + "'");
            }
            settings.addAll(calls.beforeRun(() -> List.copyOf(policy.settings())));
        }
        choice = Setting.of(
                "cache.policy",
                "one of " + String.join(", ", byName.keySet()) + ", or a policy on -cp",
                policies.get(0).name(),
                "Which keys keep the slots of a full cache. See docs/internals/admission.md.",
                this::requireKnown);
        settings.add(0, choice);
    }

    /** {@code cache.policy}, and those of all the policies. */
    List<Setting<?>> settings() {
        return List.copyOf(settings);
    }

    CachePolicy chosen(Settings given) {
        return Objects.requireNonNull(byName.get(given.get(choice)));
    }

    CachePolicy byDefault() {
        return chosen(Settings.empty());
    }

    private String requireKnown(String text) {
        String name = text.toLowerCase(Locale.ROOT);
        if (!byName.containsKey(name)) {
            throw new IllegalArgumentException();
        }
        return name;
    }
}
