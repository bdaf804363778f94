package io.reachbench.bindings.tcp;

import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.reachbench.api.BadInputException;
import io.reachbench.api.Setting;
import io.reachbench.api.Settings;
import io.reachbench.net.NettyDefaults;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** One binding's properties for TLS. The server's certificate and name are always checked. */
public record TlsSettings(
        Setting<Boolean> enabled,
        Setting<Optional<Path>> authority,
        Setting<Optional<Path>> certificate,
        Setting<Optional<Path>> key) {

    static {
        NettyDefaults.apply();
    }

    public static TlsSettings of(String binding) {
        return new TlsSettings(
                Setting.flag(
                        binding + ".tls", "false", "Connect with TLS, and check the server's certificate and name."),
                Setting.path(
                                binding + ".tls.ca",
                                "",
                                "The certificates to trust, as PEM. Unset, those that Java trusts.")
                        .optional(),
                Setting.path(
                                binding + ".tls.cert",
                                "",
                                "The client's own certificate, as PEM, if the server asks for one.")
                        .optional(),
                Setting.path(binding + ".tls.keyfile", "", "That certificate's private key, as unencrypted PKCS#8 PEM.")
                        .optional());
    }

    public List<Setting<?>> all() {
        return List.of(enabled, authority, certificate, key);
    }

    /** Null without TLS. Throws {@link BadInputException}. */
    public @Nullable SslContext read(Settings settings) {
        for (Setting<Optional<Path>> file : List.of(authority, certificate, key)) {
            // Going on without TLS would send the password in the clear.
            if (settings.get(file).isPresent() && !settings.get(enabled)) {
                throw new BadInputException(settings.describe(file) + " needs " + enabled.name() + "=true");
            }
            if (settings.get(file).filter(path -> !Files.isReadable(path)).isPresent()) {
                throw new BadInputException(settings.describe(file) + ": there is no such file, or it cannot be read");
            }
        }
        if (!settings.get(enabled)) {
            return null;
        }
        if (settings.get(certificate).isPresent() != settings.get(key).isPresent()) {
            throw new BadInputException(certificate.name() + " and " + key.name() + " go together");
        }
        try {
            SslContextBuilder tls = SslContextBuilder.forClient().endpointIdentificationAlgorithm("HTTPS");
            settings.get(authority).ifPresent(file -> tls.trustManager(file.toFile()));
            settings.get(certificate)
                    .ifPresent(file -> tls.keyManager(
                            file.toFile(), settings.get(key).orElseThrow().toFile()));
            return tls.build();
        } catch (IllegalArgumentException | SSLException e) {
            throw new BadInputException(
                    "cannot set up " + enabled.name() + ": " + e.getMessage()
                            + ". Certificates must be PEM, and a key PKCS#8, as 'openssl pkey' writes it",
                    e);
        }
    }
}
