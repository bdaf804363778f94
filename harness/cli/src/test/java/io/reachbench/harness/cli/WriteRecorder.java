package io.reachbench.harness.cli;

import io.reachbench.api.Binding;
import io.reachbench.api.Bytes;
import io.reachbench.api.Deployment;
import io.reachbench.api.Operation;
import io.reachbench.api.Session;
import io.reachbench.api.Status;
import io.reachbench.harness.config.Catalog;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Runs a command with {@code farreach}, and appends a line to a file as each write begins and as it is acknowledged. Each value
 * starts with its write's number. The arguments are that file, the first number, and the command's own.
 */
final class WriteRecorder {
    static final int NUMBER_DIGITS = 10;

    private final FileOutputStream log;
    private final AtomicLong numbers;

    private WriteRecorder(FileOutputStream log, long firstNumber) {
        this.log = log;
        numbers = new AtomicLong(firstNumber);
    }

    public static void main(String[] args) throws IOException {
        WriteRecorder recorder = new WriteRecorder(new FileOutputStream(args[0], true), Long.parseLong(args[1]));
        Binding binding = (Binding) recorder.wrap(Catalog.installed().binding("farreach"));
        PrintWriter out = new PrintWriter(System.out, true, StandardCharsets.UTF_8);
        System.exit(new Ycsb(new Catalog(List.of(binding)), new Interruption(), out, out)
                .execute(Arrays.copyOfRange(args, 2, args.length)));
    }

    /** Passes every call on to a binding, its deployments and their sessions. */
    private Object wrap(Object target) {
        List<Class<?>> interfaces = new ArrayList<>();
        for (Class<?> type = target.getClass(); type != null; type = type.getSuperclass()) {
            interfaces.addAll(List.of(type.getInterfaces()));
        }
        return Proxy.newProxyInstance(
                getClass().getClassLoader(), interfaces.toArray(Class<?>[]::new), (proxy, method, args) -> {
                    if (method.getName().equals("submit")
                            && args[0] instanceof Operation operation
                            && operation.row().fieldCount() > 0) {
                        args[0] = recorded(operation);
                    }
                    try {
                        Object result = method.invoke(target, args);
                        return result instanceof Deployment || result instanceof Session ? wrap(result) : result;
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                });
    }

    private Operation recorded(Operation write) {
        long number = numbers.getAndIncrement();
        Operation copy = new Operation(ended -> {
            if (ended.status() == Status.OK) {
                append((ended.cacheHit() ? "absorbed " : "stored ") + ended.key() + " " + number);
            }
            write.complete(ended.status());
        });
        copy.reset(write.kind(), write.table()).key().set(write.key());
        Bytes value = copy.row().add(write.row().name(0)).set(write.row().value(0));
        byte[] digits =
                String.format(Locale.ROOT, "%0" + NUMBER_DIGITS + "d", number).getBytes(StandardCharsets.UTF_8);
        System.arraycopy(digits, 0, value.resize(Math.max(value.length(), NUMBER_DIGITS)), 0, NUMBER_DIGITS);
        append("began " + write.key() + " " + number);
        return copy;
    }

    private void append(String line) {
        try {
            log.write((line + "\n").getBytes(StandardCharsets.UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
