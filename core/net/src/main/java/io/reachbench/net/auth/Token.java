package io.reachbench.net.auth;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.HexFormat;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** A cluster's secret, which every control message must prove that its sender has. */
public final class Token {
    /** Stands for no token: nothing is sealed, and every peer is served. */
    public static final Token NONE = new Token("");

    private static final String ALGORITHM = "HmacSHA256";
    private static final int GENERATED_BYTES = 24;

    private final String secret;

    private Token(String secret) {
        this.secret = secret;
    }

    /** The empty text gives {@link #NONE}. */
    public static Token of(String secret) {
        return secret.isEmpty() ? NONE : new Token(secret);
    }

    public static Token generate() {
        byte[] bytes = new byte[GENERATED_BYTES];
        new SecureRandom().nextBytes(bytes);
        return new Token(HexFormat.of().formatHex(bytes));
    }

    public boolean isSet() {
        return !secret.isEmpty();
    }

    public String secret() {
        return secret;
    }

    /** A token for a protocol that shows it on the wire. This one cannot be worked out from it. */
    public Token derive(String purpose) {
        return isSet()
                ? new Token(HexFormat.of().formatHex(newMac().doFinal(purpose.getBytes(UTF_8)), 0, GENERATED_BYTES))
                : NONE;
    }

    /** Whether a peer that shows this text may be served. The time taken does not tell how much of it was right. */
    public boolean admits(String shown) {
        return !isSet() || MessageDigest.isEqual(secret.getBytes(UTF_8), shown.getBytes(UTF_8));
    }

    Mac newMac() {
        try {
            Mac mac = Mac.getInstance(ALGORITHM);
            mac.init(new SecretKeySpec(secret.getBytes(UTF_8), ALGORITHM));
            return mac;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("every Java runtime has " + ALGORITHM, e);
        }
    }
}
