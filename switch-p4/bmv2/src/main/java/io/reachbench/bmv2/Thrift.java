package io.reachbench.bmv2;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * As much of Thrift's binary protocol as BMv2's tables need. Thrift's own library would bring an HTTP stack, and still
 * want stubs generated from BMv2's sources.
 *
 * <p>A value is an Integer, a Long, a String, a byte array, a {@link Sequence}, or a struct as a map from field numbers.
 */
final class Thrift implements AutoCloseable {
    static final byte BINARY = 11;
    static final byte STRUCT = 12;

    private static final byte STOP = 0;
    private static final byte I32 = 8;
    private static final byte I64 = 10;
    private static final byte LIST = 15;
    private static final int CALL = 0x80010001;
    private static final int REPLY = 0x80010002;
    private static final int MAX_TEXT_BYTES = 1 << 16;
    private static final int TIMEOUT_MILLIS = 30_000;

    record Sequence(byte elementType, List<?> elements) {}

    private final Socket socket = new Socket();
    private final DataInputStream in;
    private final DataOutputStream out;

    Thrift(InetSocketAddress address) throws IOException {
        try {
            socket.connect(address, TIMEOUT_MILLIS);
            socket.setSoTimeout(TIMEOUT_MILLIS);
            socket.setTcpNoDelay(true);
            in = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
            out = new DataOutputStream(new BufferedOutputStream(socket.getOutputStream()));
        } catch (IOException e) {
            socket.close();
            throw e;
        }
    }

    /** Calls {@code SERVICE:METHOD}. Field 0 of the answer is its result, if any, and field 1 what it threw. */
    Map<Integer, Object> call(String method, Object... arguments) throws IOException {
        out.writeInt(CALL);
        write(method);
        out.writeInt(0);
        for (int i = 0; i < arguments.length; i++) {
            writeField(i + 1, arguments[i]);
        }
        out.writeByte(STOP);
        out.flush();

        int kind = in.readInt();
        read(BINARY);
        in.readInt();
        Map<Integer, Object> answer = readStruct();
        if (kind != REPLY) {
            throw new IOException(method + " failed: " + answer.get(1));
        }
        return answer;
    }

    private void writeField(int number, Object value) throws IOException {
        out.writeByte(typeOf(value));
        out.writeShort(number);
        write(value);
    }

    private static byte typeOf(Object value) {
        if (value instanceof Integer) {
            return I32;
        } else if (value instanceof Long) {
            return I64;
        } else if (value instanceof Sequence) {
            return LIST;
        }
        return value instanceof Map ? STRUCT : BINARY;
    }

    private void write(Object value) throws IOException {
        if (value instanceof Integer number) {
            out.writeInt(number);
        } else if (value instanceof Long number) {
            out.writeLong(number);
        } else if (value instanceof Sequence sequence) {
            out.writeByte(sequence.elementType());
            out.writeInt(sequence.elements().size());
            for (Object element : sequence.elements()) {
                write(element);
            }
        } else if (value instanceof Map<?, ?> struct) {
            for (Map.Entry<?, ?> field : struct.entrySet()) {
                writeField((Integer) field.getKey(), field.getValue());
            }
            out.writeByte(STOP);
        } else {
            byte[] bytes = value instanceof String text ? text.getBytes(StandardCharsets.UTF_8) : (byte[]) value;
            out.writeInt(bytes.length);
            out.write(bytes);
        }
    }

    private Map<Integer, Object> readStruct() throws IOException {
        Map<Integer, Object> struct = new HashMap<>();
        for (byte type = in.readByte(); type != STOP; type = in.readByte()) {
            struct.put((int) in.readShort(), read(type));
        }
        return struct;
    }

    private Object read(byte type) throws IOException {
        return switch (type) {
            case I32 -> Integer.valueOf(in.readInt());
            case I64 -> Long.valueOf(in.readLong());
            case STRUCT -> readStruct();
            case BINARY -> {
                int length = in.readInt();
                if (length < 0 || length > MAX_TEXT_BYTES) {
                    throw new IOException("its answer holds a text of " + length + " bytes");
                }
                yield new String(in.readNBytes(length), StandardCharsets.UTF_8);
            }
            default -> throw new IOException("its answer holds a value of Thrift type " + type);
        };
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
