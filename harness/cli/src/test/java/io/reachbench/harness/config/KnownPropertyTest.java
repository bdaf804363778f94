package io.reachbench.harness.config;

import static org.assertj.core.api.Assertions.assertThat;

import io.reachbench.api.Setting;
import io.reachbench.harness.remote.HostPlacement;
import io.reachbench.harness.results.KnownProperty;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A property that was renamed would silently stop bearing on marks and diagnoses. */
class KnownPropertyTest {
    @Test
    void eachIsDeclared() {
        List<String> declared = Catalog.installed().bindings().stream()
                .flatMap(binding -> Catalog.declaredFor(binding).stream())
                .map(Setting::name)
                .toList();
        assertThat(declared)
                .containsAll(Stream.of(KnownProperty.values())
                        .map(KnownProperty::key)
                        .toList());
        assertThat(HostPlacement.SETTINGS).anyMatch(setting -> setting.name().equals(KnownProperty.PLACE_PREFIX + "*"));
    }
}
