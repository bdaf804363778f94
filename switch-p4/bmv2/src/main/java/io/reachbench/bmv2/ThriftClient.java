package io.reachbench.bmv2;

import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.protocol.TField;
import org.apache.thrift.protocol.TList;
import org.apache.thrift.protocol.TMessage;
import org.apache.thrift.protocol.TMessageType;
import org.apache.thrift.protocol.TProtocol;
import org.apache.thrift.protocol.TType;
import org.apache.thrift.transport.TSocket;

/**
 * Calls BMv2's Thrift services without stubs, which would have to be generated from BMv2's sources. A value is an
 * Integer, a Long, a byte array, a String, a {@link Sequence}, or a struct as a map from field numbers.
 */
final class ThriftClient implements AutoCloseable {
    private static final int MAX_TEXT_BYTES = 1 << 16;
    private static final int TIMEOUT_MILLIS = 30_000;

    /** A Thrift list. It names its elements' {@link TType} because it may be empty. */
    record Sequence(byte elementType, List<?> elements) {}

    private final TSocket socket;
    private final TProtocol protocol;

    ThriftClient(String host, int port) throws TException {
        socket = new TSocket(host, port, TIMEOUT_MILLIS);
        socket.open();
        protocol = new TBinaryProtocol(socket, MAX_TEXT_BYTES, -1, /* strictRead= */ true, /* strictWrite= */ true);
    }

    /** Calls {@code SERVICE:METHOD}. Field 0 of the answer is its result, if any, and field 1 what it threw. */
    Map<Integer, Object> call(String method, Object... arguments) throws TException {
        protocol.writeMessageBegin(new TMessage(method, TMessageType.CALL, 0));
        for (int i = 0; i < arguments.length; i++) {
            writeField(i + 1, arguments[i]);
        }
        protocol.writeFieldStop();
        socket.flush();
        byte kind = protocol.readMessageBegin().type;
        Map<Integer, Object> answer = readStruct();
        if (kind != TMessageType.REPLY) {
            throw new TException(method + " failed: " + answer.get(1));
        }
        return answer;
    }

    private void writeField(int number, Object value) throws TException {
        protocol.writeFieldBegin(new TField("", typeOf(value), (short) number));
        write(value);
    }

    private static byte typeOf(Object value) {
        if (value instanceof Number) {
            return value instanceof Long ? TType.I64 : TType.I32;
        }
        return value instanceof Sequence ? TType.LIST : value instanceof Map ? TType.STRUCT : TType.STRING;
    }

    private void write(Object value) throws TException {
        if (value instanceof Integer number) {
            protocol.writeI32(number);
        } else if (value instanceof Long number) {
            protocol.writeI64(number);
        } else if (value instanceof byte[] bytes) {
            protocol.writeBinary(ByteBuffer.wrap(bytes));
        } else if (value instanceof Sequence list) {
            protocol.writeListBegin(
                    new TList(list.elementType(), list.elements().size()));
            for (Object element : list.elements()) {
                write(element);
            }
        } else if (value instanceof Map<?, ?> struct) {
            for (Map.Entry<?, ?> field : struct.entrySet()) {
                writeField((Integer) field.getKey(), field.getValue());
            }
            protocol.writeFieldStop();
        } else {
            protocol.writeString((String) value);
        }
    }

    private Map<Integer, Object> readStruct() throws TException {
        Map<Integer, Object> struct = new HashMap<>();
        for (TField field = protocol.readFieldBegin(); field.type != TType.STOP; field = protocol.readFieldBegin()) {
            struct.put((int) field.id, read(field.type));
        }
        return struct;
    }

    private Object read(byte type) throws TException {
        return switch (type) {
            case TType.I32 -> Integer.valueOf(protocol.readI32());
            case TType.I64 -> Long.valueOf(protocol.readI64());
            case TType.STRING -> protocol.readString();
            case TType.STRUCT -> readStruct();
            default -> throw new TException("its answer holds a value of Thrift type " + type);
        };
    }

    @Override
    public void close() {
        socket.close();
    }
}
