package io.reachbench.protocol.control;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.dataformat.cbor.CBORConstants;
import com.fasterxml.jackson.dataformat.cbor.CBORFactory;
import io.reachbench.protocol.Blob;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Writes and reads the messages' records as CBOR. A record is an array of its components, which starts with its
 * {@link Tag} if it has one, and an enum is its ordinal. No name is sent, so renaming changes no byte.
 *
 * <p>This uses Jackson's streaming API because an {@code ObjectMapper} takes about 0.2 s of CPU time to start, which
 * would stall each role's event loop at its first message.
 */
final class CborRecords {
    private static final CBORFactory CBOR = new CBORFactory();

    /** What reflection says of a record, looked up once. */
    private record Layout(@Nullable Tag tag, List<Method> accessors, List<Type> types, Constructor<?> constructor) {}

    private static final Map<Class<?>, Layout> LAYOUTS = new ConcurrentHashMap<>();
    private static final Map<Class<?>, Map<Integer, Class<?>>> CASES = new ConcurrentHashMap<>();

    private CborRecords() {}

    /** Returns the value's bytes, after {@code headerBytes} zeros. */
    static byte[] encode(Object value, int headerBytes) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        bytes.writeBytes(new byte[headerBytes]);
        try (JsonGenerator out = CBOR.createGenerator(bytes)) {
            write(value, out);
        } catch (IOException | ReflectiveOperationException e) {
            throw new IllegalStateException("cannot encode a " + value.getClass(), e);
        }
        return bytes.toByteArray();
    }

    /** Returns null unless the bytes are exactly one value of that type, and its records' constructors accept it. */
    static <T> @Nullable T decode(Class<T> type, byte[] bytes, int offset, int length) {
        try (JsonParser in = CBOR.createParser(bytes, offset, length)) {
            checkLengths(ByteBuffer.wrap(bytes, offset, length));
            in.nextToken();
            T value = type.cast(read(type, in));
            return in.nextToken() == null ? value : null;
        } catch (IOException | ReflectiveOperationException | RuntimeException malformed) {
            return null;
        }
    }

    private static void write(Object value, JsonGenerator out) throws IOException, ReflectiveOperationException {
        if (value instanceof Long || value instanceof Integer) {
            out.writeNumber(((Number) value).longValue());
        } else if (value instanceof Boolean flag) {
            out.writeBoolean(flag);
        } else if (value instanceof Enum<?> constant) {
            out.writeNumber(Arrays.asList(constant.getDeclaringClass().getEnumConstants())
                    .indexOf(constant));
        } else if (value instanceof Blob blob) {
            out.writeBinary(blob.array());
        } else if (value instanceof String text) {
            // writeString would throw on text that was cut within a surrogate pair.
            byte[] utf8 = text.getBytes(StandardCharsets.UTF_8);
            out.writeUTF8String(utf8, 0, utf8.length);
        } else if (value instanceof List<?> items) {
            out.writeStartArray(items, items.size());
            for (Object item : items) {
                write(item, out);
            }
            out.writeEndArray();
        } else {
            Layout layout = LAYOUTS.computeIfAbsent(value.getClass(), CborRecords::layoutOf);
            out.writeStartArray(value, layout.accessors().size() + (layout.tag() == null ? 0 : 1));
            if (layout.tag() != null) {
                out.writeNumber(layout.tag().value());
            }
            for (Method accessor : layout.accessors()) {
                write(accessor.invoke(value), out);
            }
            out.writeEndArray();
        }
    }

    /**
     * Jackson allocates the length that a string claims, up to 250 kB, before it finds that the bytes are missing. So
     * this refuses such strings first, along with CBOR's own tags and indefinite lengths, which we never send.
     */
    private static void checkLengths(ByteBuffer items) throws IOException {
        while (items.hasRemaining()) {
            int head = Byte.toUnsignedInt(items.get());
            int major = head >> 5;
            int minor = head & 31;
            long argument = minor < 24 ? minor : 0;
            for (int left = minor < 24 ? 0 : 1 << (minor - 24); left > 0; left--) {
                argument = argument << 8 | Byte.toUnsignedInt(items.get());
            }
            long content =
                    major == CBORConstants.MAJOR_TYPE_BYTES || major == CBORConstants.MAJOR_TYPE_TEXT ? argument : 0;
            if (major == CBORConstants.MAJOR_TYPE_TAG || minor > 27 || content < 0 || content > items.remaining()) {
                throw new IOException("an item that starts with " + head);
            }
            items.position(items.position() + (int) content);
        }
    }

    /** Reads the value at the parser's token. The declared types bound the recursion, whatever the bytes say. */
    private static Object read(Type declared, JsonParser in) throws IOException, ReflectiveOperationException {
        if (declared instanceof ParameterizedType list) {
            expect(JsonToken.START_ARRAY, in.currentToken());
            List<Object> items = new ArrayList<>();
            while (in.nextToken() != JsonToken.END_ARRAY) {
                items.add(read(list.getActualTypeArguments()[0], in));
            }
            return List.copyOf(items);
        }
        Class<?> type = (Class<?>) declared;
        if (type == boolean.class) {
            return in.getBooleanValue();
        } else if (type == long.class || type == int.class || type == Integer.class || type.isEnum()) {
            expect(JsonToken.VALUE_NUMBER_INT, in.currentToken());
            return type.isEnum()
                    ? type.getEnumConstants()[in.getIntValue()]
                    : type == long.class ? (Object) in.getLongValue() : (Object) in.getIntValue();
        } else if (type == String.class) {
            expect(JsonToken.VALUE_STRING, in.currentToken());
            // The parser lets half a surrogate pair through, which could not be sent on unchanged.
            return new String(in.getText().getBytes(StandardCharsets.UTF_8), StandardCharsets.UTF_8);
        } else if (type == Blob.class) {
            expect(JsonToken.VALUE_EMBEDDED_OBJECT, in.currentToken());
            return Blob.of(in.getBinaryValue());
        }
        return readRecord(type, in);
    }

    private static Object readRecord(Class<?> type, JsonParser in) throws IOException, ReflectiveOperationException {
        expect(JsonToken.START_ARRAY, in.currentToken());
        Map<Integer, Class<?>> cases = CASES.computeIfAbsent(type, CborRecords::casesOf);
        Class<?> record = cases.isEmpty() ? type : cases.get(in.nextIntValue(-1));
        if (record == null) {
            throw new IOException("an unknown tag");
        }
        Layout layout = LAYOUTS.computeIfAbsent(record, CborRecords::layoutOf);
        Object[] components = new Object[layout.types().size()];
        for (int i = 0; i < components.length; i++) {
            in.nextToken();
            components[i] = read(layout.types().get(i), in);
        }
        expect(JsonToken.END_ARRAY, in.nextToken());
        return layout.constructor().newInstance(components);
    }

    private static void expect(JsonToken expected, @Nullable JsonToken found) throws IOException {
        if (found != expected) {
            throw new IOException(found + " in place of " + expected);
        }
    }

    private static Layout layoutOf(Class<?> record) {
        List<RecordComponent> components = List.of(record.getRecordComponents());
        return new Layout(
                record.getAnnotation(Tag.class),
                components.stream().map(RecordComponent::getAccessor).toList(),
                components.stream().map(RecordComponent::getGenericType).toList(),
                record.getConstructors()[0]);
    }

    /** The tagged records that a value of this type can be. */
    private static Map<Integer, Class<?>> casesOf(Class<?> type) {
        return Arrays.stream(type.isSealed() ? type.getPermittedSubclasses() : new Class<?>[] {type})
                .filter(record -> record.isAnnotationPresent(Tag.class))
                .collect(Collectors.toMap(
                        record -> record.getAnnotation(Tag.class).value(), record -> record));
    }
}
