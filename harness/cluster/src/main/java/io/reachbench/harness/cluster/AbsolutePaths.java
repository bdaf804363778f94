package io.reachbench.harness.cluster;

import io.reachbench.api.Binding;
import io.reachbench.api.Setting;
import io.reachbench.api.Settings;
import io.reachbench.harness.config.Catalog;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** Roles are started from any directory, so the paths in their settings are made absolute first. */
final class AbsolutePaths {
    private AbsolutePaths() {}

    /** Every path, a default's too, is taken from the file's directory. */
    static Settings beside(Path file, Settings written, List<Setting<?>> declared) {
        Settings resolved = written;
        for (Setting<?> setting : declared) {
            Optional<Path> path = Catalog.pathIn(written.get(setting));
            if (path.isPresent()) {
                String described = written.describe(setting);
                int originEnd = described.lastIndexOf(": " + setting.name() + "=" + written.text(setting));
                resolved = resolved.with(
                        setting.name(),
                        absolute(file.resolveSibling(path.get())).toString(),
                        described.substring(0, Math.max(0, originEnd)));
            }
        }
        return resolved;
    }

    /** Every path is taken from the caller's directory. */
    static Settings fromHere(Settings given, Binding binding) {
        return beside(Path.of("any").toAbsolutePath(), given, Catalog.declaredFor(binding));
    }

    static Path absolute(Path path) {
        return path.toAbsolutePath().normalize();
    }
}
