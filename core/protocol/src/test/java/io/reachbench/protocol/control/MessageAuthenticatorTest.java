package io.reachbench.protocol.control;

import static org.assertj.core.api.Assertions.assertThat;

import io.reachbench.net.auth.MessageAuthenticator;
import io.reachbench.net.auth.Token;
import io.reachbench.protocol.Blob;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class MessageAuthenticatorTest {
    private static final Token TOKEN = Token.generate();
    private static final byte[] PLAIN = MessageCodec.encode(7, new Message.Leave(3));

    private static byte[] sealed(Token token) {
        return new MessageAuthenticator(token).seal(PLAIN, 0, PLAIN.length);
    }

    private static int open(Token token, byte[] datagram) {
        return new MessageAuthenticator(token).open(Arrays.copyOf(datagram, 1472), datagram.length);
    }

    @Test
    void onlyTheSameTokenOpensAMessage() {
        byte[] datagram = sealed(TOKEN);
        int length = new MessageAuthenticator(Token.of(TOKEN.secret())).open(datagram, datagram.length);
        assertThat(MessageCodec.decode(datagram, length)).isEqualTo(new Message.Leave(3));

        assertThat(open(TOKEN, sealed(Token.generate()))).isEqualTo(MessageAuthenticator.REFUSED);
        assertThat(open(TOKEN, sealed(TOKEN.derive("other")))).isEqualTo(MessageAuthenticator.REFUSED);
        assertThat(open(TOKEN, PLAIN)).isEqualTo(MessageAuthenticator.REFUSED);
        assertThat(open(Token.NONE, sealed(TOKEN))).isEqualTo(MessageAuthenticator.REFUSED);
        assertThat(open(Token.NONE, PLAIN)).isEqualTo(PLAIN.length);
    }

    @Test
    void aRefusalIsShortBearsTheIdAndIsNeverAnswered() {
        byte[] refusal = MessageAuthenticator.refusalOf(sealed(TOKEN));
        assertThat(refusal.length).isLessThan(PLAIN.length);
        assertThat(MessageCodec.id(refusal)).isEqualTo(7);
        assertThat(open(TOKEN, refusal)).isEqualTo(MessageAuthenticator.REFUSAL);
    }

    @Test
    void noDamagedDatagramGetsThroughAsAMessage() {
        Random random = new Random(1);
        MessageAuthenticator authenticator = new MessageAuthenticator(TOKEN);
        byte[] whole = sealed(TOKEN);
        for (int i = 0; i < 20_000; i++) {
            byte[] datagram = Arrays.copyOf(whole, 1472);
            int length = random.nextBoolean() ? whole.length : 1 + random.nextInt(2 * whole.length);
            datagram[random.nextInt(Math.min(length, whole.length))] ^= (byte) (1 + random.nextInt(255));
            int opened = authenticator.open(datagram, length);
            assertThat(MessageCodec.decode(datagram, opened)).isNull();
        }
    }

    @Test
    void theLargestPageStillFitsADatagram() {
        List<Blob> cookies = MessageCodec.page(Collections.nCopies(1000, Blob.of(new byte[2])), 0);
        byte[] page = MessageCodec.encode(1, new Message.Cookies(cookies));
        assertThat(new MessageAuthenticator(TOKEN).seal(page, 0, page.length)).hasSizeBetween(1400, 1472 - 32);
    }
}
