package io.reachbench.protocol.control;

import io.reachbench.protocol.Blob;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.Function;

/**
 * Derives a type's bytes from its declaration. A record is its components in order, a sealed type is a tag and the
 * record, and a list or string is a 16-bit count and its elements. Tags follow the records' names, so the roles of one
 * cluster must be of one release.
 *
 * <p>Reading malformed bytes throws {@link IllegalArgumentException} or {@link java.nio.BufferUnderflowException}, and
 * allocates no more than a small multiple of their length.
 */
record ValueCodec(BiConsumer<Object, ByteBuffer> writer, Function<ByteBuffer, Object> reader) {
    private static final ClassValue<ValueCodec> CODECS = new ClassValue<>() {
        @Override
        protected ValueCodec computeValue(Class<?> type) {
            return derive(type);
        }
    };

    static ValueCodec of(Type type) {
        return type instanceof ParameterizedType list
                ? list(of(list.getActualTypeArguments()[0]))
                : CODECS.get((Class<?>) type);
    }

    void write(Object value, ByteBuffer out) {
        writer.accept(value, out);
    }

    Object read(ByteBuffer in) {
        return reader.apply(in);
    }

    private static ValueCodec derive(Class<?> type) {
        if (type == long.class) {
            return new ValueCodec((value, out) -> out.putLong((Long) value), ByteBuffer::getLong);
        } else if (type == int.class) {
            return new ValueCodec((value, out) -> out.putInt((Integer) value), ByteBuffer::getInt);
        } else if (type == boolean.class) {
            return oneOf(List.of(false, true));
        } else if (type.isEnum()) {
            return oneOf(Arrays.asList(type.getEnumConstants()));
        } else if (type == Blob.class) {
            return new ValueCodec((value, out) -> putBytes(((Blob) value).array(), out), ValueCodec::getBlob);
        } else if (type == String.class) {
            return new ValueCodec(
                    (value, out) -> putBytes(((String) value).getBytes(StandardCharsets.UTF_8), out),
                    in -> getBlob(in).toString());
        }
        return type.isRecord() ? record(type) : sealed(type);
    }

    private static ValueCodec oneOf(List<?> values) {
        return new ValueCodec(
                (value, out) -> out.put((byte) values.indexOf(value)), in -> values.get(tag(in, values.size())));
    }

    private static ValueCodec list(ValueCodec element) {
        return new ValueCodec(
                (value, out) -> {
                    List<?> items = (List<?>) value;
                    out.putChar((char) items.size());
                    items.forEach(item -> element.write(item, out));
                },
                in -> {
                    List<Object> items = new ArrayList<>();
                    for (int left = count(in); left > 0; left--) {
                        items.add(element.read(in));
                    }
                    return List.copyOf(items);
                });
    }

    private static ValueCodec sealed(Class<?> type) {
        List<Class<?>> cases = Arrays.stream(type.getPermittedSubclasses())
                .sorted(Comparator.comparing(Class::getName))
                .toList();
        ValueCodec[] codecs = cases.stream().map(ValueCodec::of).toArray(ValueCodec[]::new);
        Map<Class<?>, Integer> tags = new HashMap<>();
        cases.forEach(each -> tags.put(each, tags.size()));
        return new ValueCodec(
                (value, out) -> {
                    int tag = Objects.requireNonNull(tags.get(value.getClass()));
                    codecs[tag].write(value, out.put((byte) tag));
                },
                in -> codecs[tag(in, codecs.length)].read(in));
    }

    private static ValueCodec record(Class<?> type) {
        List<RecordComponent> components = List.of(type.getRecordComponents());
        Method[] accessors =
                components.stream().map(RecordComponent::getAccessor).toArray(Method[]::new);
        ValueCodec[] codecs =
                components.stream().map(part -> of(part.getGenericType())).toArray(ValueCodec[]::new);
        Constructor<?> constructor = type.getConstructors()[0];
        return new ValueCodec(
                (value, out) -> {
                    for (int i = 0; i < codecs.length; i++) {
                        codecs[i].write(component(accessors[i], value), out);
                    }
                },
                in -> {
                    Object[] arguments = new Object[codecs.length];
                    Arrays.setAll(arguments, i -> codecs[i].read(in));
                    return construct(constructor, arguments);
                });
    }

    private static Object component(Method accessor, Object record) {
        try {
            return accessor.invoke(record);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(accessor.toString(), e);
        }
    }

    private static Object construct(Constructor<?> constructor, Object[] arguments) {
        try {
            return constructor.newInstance(arguments);
        } catch (InvocationTargetException refusedByTheRecord) {
            throw new IllegalArgumentException(refusedByTheRecord.getCause());
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(constructor.toString(), e);
        }
    }

    private static void putBytes(byte[] bytes, ByteBuffer out) {
        out.putChar((char) bytes.length).put(bytes);
    }

    private static Blob getBlob(ByteBuffer in) {
        int length = count(in);
        Blob blob = Blob.of(in.array(), in.arrayOffset() + in.position(), length);
        in.position(in.position() + length);
        return blob;
    }

    private static int count(ByteBuffer in) {
        int count = in.getChar();
        if (count > in.remaining()) {
            throw new IllegalArgumentException(count + " elements in " + in.remaining() + " bytes");
        }
        return count;
    }

    private static int tag(ByteBuffer in, int cases) {
        int tag = Byte.toUnsignedInt(in.get());
        if (tag >= cases) {
            throw new IllegalArgumentException("tag " + tag + " of " + cases);
        }
        return tag;
    }
}
