package io.reachbench.harness.remote;

import com.fasterxml.jackson.annotation.JsonTypeName;
import io.reachbench.api.BadInputException;
import io.reachbench.api.Settings;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.Map;

/**
 * A cluster file for a process on a host that need not have it.
 *
 * @param path where the file is on the machine that read it. Its other paths are taken from there
 */
@JsonTypeName("Config")
public record RemoteConfig(String path, Map<String, String> properties, String token) {
    public byte[] toBytes() {
        return RemoteJson.line(this).getBytes(StandardCharsets.US_ASCII);
    }

    /** Reads the input that a {@link RemoteControlPipe} gives its command. */
    public static RemoteConfig read(InputStream in) {
        try {
            String line = new String(Base64.getMimeDecoder().decode(in.readAllBytes()), StandardCharsets.US_ASCII);
            return RemoteJson.read(line, RemoteConfig.class).orElseThrow(IllegalArgumentException::new);
        } catch (IOException | IllegalArgumentException e) {
            throw new BadInputException("standard input does not hold a cluster file from cluster up", e);
        }
    }

    public static Settings settingsOf(Map<String, String> properties) {
        Settings settings = Settings.empty();
        for (Map.Entry<String, String> property : properties.entrySet()) {
            settings = settings.with(property.getKey(), property.getValue());
        }
        return settings;
    }

    /** Without the token. */
    @Override
    public String toString() {
        return path;
    }
}
