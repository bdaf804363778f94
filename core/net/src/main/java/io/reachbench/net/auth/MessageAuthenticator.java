package io.reachbench.net.auth;

import java.security.MessageDigest;
import java.util.Arrays;
import javax.crypto.Mac;
import org.jspecify.annotations.Nullable;

/**
 * Puts a {@link Token}'s seal on the control datagrams that one socket sends, and checks it on those that arrive. A
 * sealed datagram has another format byte, and ends in a truncated HMAC. Other datagrams pass untouched. Not
 * thread-safe.
 */
public final class MessageAuthenticator {
    /** The first byte of a control datagram that has no seal. */
    public static final byte PLAIN_FORMAT = (byte) 0xC1;

    /** The format byte and the request's id. */
    public static final int HEADER_BYTES = 9;

    /** What {@link #open} returns for a datagram that must not be served, and whose sender should be told so. */
    public static final int REFUSED = -1;

    /** What it returns for another authenticator's refusal, which is never answered. */
    public static final int REFUSAL = -2;

    private static final int SEAL_BYTES = 16;
    private static final byte REFUSAL_FORMAT = (byte) 0xC2;
    private static final byte SEALED_FORMAT = (byte) 0xC3;

    private final @Nullable Mac mac;

    public MessageAuthenticator(Token token) {
        mac = token.isSet() ? token.newMac() : null;
    }

    /** Whether a datagram must go through {@link #seal} before it is sent. */
    public boolean seals(byte[] data, int offset, int length) {
        return mac != null && length > HEADER_BYTES && data[offset] == PLAIN_FORMAT;
    }

    /** The control datagram as it is to be sent. */
    public byte[] seal(byte[] data, int offset, int length) {
        if (mac == null) {
            return Arrays.copyOfRange(data, offset, offset + length);
        }
        byte[] sealed = new byte[length + SEAL_BYTES];
        System.arraycopy(data, offset, sealed, 0, length);
        sealed[0] = SEALED_FORMAT;
        mac.update(sealed, 0, length);
        System.arraycopy(mac.doFinal(), 0, sealed, length, SEAL_BYTES);
        return sealed;
    }

    /** Takes the seal off in place, and returns the length that is left, or {@link #REFUSED} or {@link #REFUSAL}. */
    public int open(byte[] datagram, int length) {
        byte format = datagram[0];
        if (format < PLAIN_FORMAT || format > SEALED_FORMAT || length < HEADER_BYTES) {
            return length;
        } else if (format == REFUSAL_FORMAT) {
            return length == HEADER_BYTES ? REFUSAL : length;
        } else if (format == PLAIN_FORMAT) {
            return mac == null ? length : REFUSED;
        }
        int plain = length - SEAL_BYTES;
        if (mac == null || plain <= HEADER_BYTES) {
            return REFUSED;
        }
        mac.update(datagram, 0, plain);
        if (!MessageDigest.isEqual(
                Arrays.copyOf(mac.doFinal(), SEAL_BYTES), Arrays.copyOfRange(datagram, plain, length))) {
            return REFUSED;
        }
        datagram[0] = PLAIN_FORMAT;
        return plain;
    }

    /** The answer to a datagram that was {@link #REFUSED}. It bears that one's id, and is no longer than it. */
    public static byte[] refusalOf(byte[] datagram) {
        byte[] refusal = Arrays.copyOf(datagram, HEADER_BYTES);
        refusal[0] = REFUSAL_FORMAT;
        return refusal;
    }
}
