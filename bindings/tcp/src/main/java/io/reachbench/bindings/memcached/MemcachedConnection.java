package io.reachbench.bindings.memcached;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.ByteBuf;
import io.netty.handler.codec.memcache.binary.BinaryMemcacheObjectAggregator;
import io.netty.handler.codec.memcache.binary.BinaryMemcacheOpcodes;
import io.netty.handler.codec.memcache.binary.BinaryMemcacheResponseDecoder;
import io.netty.handler.codec.memcache.binary.BinaryMemcacheResponseStatus;
import io.netty.handler.codec.memcache.binary.DefaultBinaryMemcacheRequest;
import io.netty.handler.codec.memcache.binary.DefaultBinaryMemcacheResponse;
import io.netty.handler.codec.memcache.binary.FullBinaryMemcacheResponse;
import io.reachbench.api.Bytes;
import io.reachbench.bindings.tcp.ServerAddress;
import io.reachbench.bindings.tcp.TcpConnection;
import io.reachbench.bindings.tcp.TcpLoop;
import io.reachbench.bindings.tcp.TcpOptions;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;

/** A connection to one memcached server, which logs in first. It speaks the binary protocol, the only one with SASL. */
final class MemcachedConnection extends TcpConnection<MemcachedConnection.Listener> {
    private static final Bytes NOTHING = new Bytes();

    /** Takes the replies to one request. Only a request for statistics has several. */
    interface Listener {
        void onReply(MemcachedConnection from, FullBinaryMemcacheResponse reply);
    }

    final LongAdder answered;

    private MemcachedConnection(TcpLoop loop, ServerAddress address, LongAdder answered) {
        super(loop, address);
        this.answered = answered;
    }

    /**
     * @param login a SASL PLAIN message, or nothing
     * @param answered counts the operations that this server has answered
     */
    static MemcachedConnection open(TcpLoop loop, ServerAddress address, Bytes login, LongAdder answered) {
        MemcachedConnection connection = new MemcachedConnection(loop, address, answered);
        connection.open(
                new BinaryMemcacheResponseDecoder(TcpOptions.MAX_REPLY_BYTES),
                new BinaryMemcacheObjectAggregator(TcpOptions.MAX_REPLY_BYTES));
        if (login.length() > 0) {
            Bytes mechanism = Bytes.of("PLAIN");
            ByteBuf out = connection.header(
                    refusal("refused memcached.username or memcached.password"),
                    BinaryMemcacheOpcodes.SASL_AUTH,
                    0,
                    mechanism,
                    login,
                    0);
            write(write(out, mechanism), login);
        }
        connection.send(
                refusal("needs a password. Set memcached.username and memcached.password"),
                BinaryMemcacheOpcodes.NOOP,
                NOTHING);
        return connection;
    }

    void send(Listener listener, byte opcode, Bytes key) {
        write(header(listener, opcode, 0, key, NOTHING, 0), key);
    }

    /** @param version the one that the item must still have, or 0 for any */
    void store(Listener listener, byte opcode, Bytes key, Bytes value, int expiry, long version) {
        ByteBuf out = header(listener, opcode, 2 * Integer.BYTES, key, value, version);
        // No flags, which to YCSB's client means plain text.
        write(write(out.writeInt(0).writeInt(expiry), key), value);
    }

    /** Adds the server's statistics to the map, by name. */
    void readStatistics(Map<String, String> into) {
        send(
                (from, reply) -> {
                    if (reply.keyLength() > 0) {
                        into.put(
                                reply.key().toString(UTF_8),
                                quoted(reply.content().toString(UTF_8)));
                    }
                },
                BinaryMemcacheOpcodes.STAT,
                NOTHING);
    }

    static String textOf(FullBinaryMemcacheResponse refusal) {
        return quoted(refusal.content().toString(UTF_8));
    }

    @Override
    protected boolean receive(Listener listener, Object message) {
        if (!(message instanceof FullBinaryMemcacheResponse reply)
                || reply.decoderResult().isFailure()
                || reply.magic() != DefaultBinaryMemcacheResponse.RESPONSE_MAGIC_BYTE) {
            throw new IllegalArgumentException("a reply is not in memcached's binary protocol");
        }
        listener.onReply(this, reply);
        return reply.opcode() != BinaryMemcacheOpcodes.STAT || reply.keyLength() == 0;
    }

    private ByteBuf header(Listener listener, byte opcode, int extraBytes, Bytes key, Bytes value, long version) {
        return request(listener)
                .writeByte(DefaultBinaryMemcacheRequest.REQUEST_MAGIC_BYTE)
                .writeByte(opcode)
                .writeShort(key.length())
                .writeByte(extraBytes)
                .writeMedium(0)
                .writeInt(extraBytes + key.length() + value.length())
                .writeInt(0)
                .writeLong(version);
    }

    private static ByteBuf write(ByteBuf out, Bytes bytes) {
        return out.writeBytes(bytes.array(), 0, bytes.length());
    }

    private static Listener refusal(String meaning) {
        return (from, reply) -> {
            if (reply.status() != BinaryMemcacheResponseStatus.SUCCESS) {
                from.fail(from.name() + " " + meaning + " (" + textOf(reply) + ")");
            }
        };
    }
}
