package io.reachbench.bindings.redis;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.reachbench.api.Bytes;
import io.reachbench.bindings.tcp.ServerAddress;
import io.reachbench.bindings.tcp.TcpConnection;
import io.reachbench.bindings.tcp.TcpLoop;
import java.util.Objects;
import java.util.concurrent.atomic.LongAdder;

/** A connection to one Redis server, which logs in first. A command is written as {@link #command} and its words. */
final class RedisConnection extends TcpConnection<RedisConnection.Listener> {
    private static final short LINE_END = '\r' << 8 | '\n';

    /** Takes the reply to one command. The reply is valid only during the call. */
    interface Listener {
        void onReply(RedisConnection from, RedisReply reply);
    }

    /** Either may be empty. */
    record Login(String user, String password) {
        @Override
        public String toString() {
            return user;
        }
    }

    final LongAdder answered;

    private final RedisReply reply = new RedisReply();

    private RedisConnection(TcpLoop loop, ServerAddress address, LongAdder answered) {
        super(loop, address);
        this.answered = answered;
    }

    /** @param answered counts the operations that this server has answered */
    static RedisConnection open(TcpLoop loop, ServerAddress address, Login login, LongAdder answered) {
        RedisConnection connection = new RedisConnection(loop, address, answered);
        connection.open(connection.new Decoder());
        if (!login.user().isEmpty()) {
            connection.send(RedisConnection::onLogin, "AUTH", login.user(), login.password());
        } else if (!login.password().isEmpty()) {
            connection.send(RedisConnection::onLogin, "AUTH", login.password());
        }
        connection.send(RedisConnection::onPing, "PING");
        return connection;
    }

    void send(Listener listener, String name, String... words) {
        ByteBuf out = command(listener, name, words.length);
        for (String word : words) {
            word(out, word);
        }
    }

    /** Begins a command, of which the caller writes so many more words. */
    ByteBuf command(Listener listener, String name, int words) {
        ByteBuf out = request(listener);
        header(out, '*', 1 + words);
        word(out, name);
        return out;
    }

    static void word(ByteBuf out, String word) {
        int length = ByteBufUtil.utf8Bytes(word);
        header(out, '$', length);
        ByteBufUtil.reserveAndWriteUtf8(out, word, length);
        out.writeShort(LINE_END);
    }

    static void word(ByteBuf out, Bytes word) {
        header(out, '$', word.length());
        out.writeBytes(word.array(), 0, word.length()).writeShort(LINE_END);
    }

    @Override
    protected boolean receive(Listener listener, Object message) {
        listener.onReply(this, reply);
        return true;
    }

    private final class Decoder extends SimpleChannelInboundHandler<ByteBuf> {
        @Override
        protected void channelRead0(ChannelHandlerContext context, ByteBuf bytes) {
            reply.append(bytes);
            while (reply.advance()) {
                context.fireChannelRead(reply);
            }
        }
    }

    private static void header(ByteBuf out, char type, int number) {
        digits(out.writeByte(type), number).writeShort(LINE_END);
    }

    private static ByteBuf digits(ByteBuf out, int number) {
        return (number < 10 ? out : digits(out, number / 10)).writeByte('0' + number % 10);
    }

    private static void onLogin(RedisConnection from, RedisReply reply) {
        String error = reply.error();
        if (error != null) {
            // A server that does not know the command would quote the password.
            from.fail(from.name() + " refused redis.password: " + quoted(error.replaceFirst(", with args .*", "")));
        }
    }

    private static void onPing(RedisConnection from, RedisReply reply) {
        String error = Objects.requireNonNullElse(reply.error(), "");
        if (error.startsWith("NOAUTH")) {
            from.fail(from.name() + " needs a password. Set redis.password");
        } else if (!error.isEmpty() && !error.startsWith("NOPERM")) {
            from.fail(from.name() + " is not ready: " + quoted(error));
        }
    }
}
