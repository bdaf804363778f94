package io.reachbench.bindings.basic;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.reachbench.api.Bytes;
import io.reachbench.api.Deployment;
import io.reachbench.api.Operation;
import io.reachbench.api.Session;
import io.reachbench.api.Settings;
import io.reachbench.api.Status;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Vector;
import org.junit.jupiter.api.Test;
import site.ycsb.BasicDB;
import site.ycsb.ByteIterator;
import site.ycsb.StringByteIterator;

class BasicBindingTest {
    private static final List<String> NAMES = List.of("field0", "field1", "field2", "field6", "field7");

    @Test
    void printsWhatYcsbPrints() {
        ByteArrayOutputStream ours = new ByteArrayOutputStream();
        Settings settings = Settings.empty().with("basicdb.count", "true");
        try (Deployment basic = new BasicBinding.Printer(settings, new PrintStream(ours, true, UTF_8), warning -> {});
                Session session = basic.connect(0, 1)) {
            session.submit(operation(Operation.Kind.READ));
            session.submit(operation(Operation.Kind.READ));
            session.submit(operation(Operation.Kind.READ).wantFields(NAMES));
            session.submit(operation(Operation.Kind.SCAN).limitScan(7));
            session.submit(operation(Operation.Kind.SCAN).limitScan(8));
            for (Operation.Kind kind : List.of(Operation.Kind.INSERT, Operation.Kind.UPDATE)) {
                Operation write = operation(kind);
                NAMES.forEach(name -> write.row().add(name).set(Bytes.of("of " + name)));
                session.submit(write);
            }
            session.submit(operation(Operation.Kind.DELETE));
        }
        assertThat(ours.toString(UTF_8)).contains("[READS], Uniques, 2").isEqualTo(printedByYcsb());
    }

    @SuppressWarnings("JdkObsolete") // YCSB's interface takes a Vector.
    private static String printedByYcsb() {
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        PrintStream standard = System.out;
        System.setOut(new PrintStream(printed, true, UTF_8));
        try {
            BasicDB db = new BasicDB();
            db.getProperties().setProperty("basicdb.count", "true");
            db.init();
            db.read("t", "k", null, new HashMap<>());
            db.read("t", "k", null, new HashMap<>());
            db.read("t", "k", new HashSet<>(NAMES), new HashMap<>());
            db.scan("t", "k", 7, null, new Vector<>());
            db.scan("t", "k", 8, null, new Vector<>());
            db.insert("t", "k", values());
            db.update("t", "k", values());
            db.delete("t", "k");
            db.cleanup();
        } finally {
            System.setOut(standard);
        }
        return printed.toString(UTF_8);
    }

    private static Map<String, ByteIterator> values() {
        Map<String, ByteIterator> values = new HashMap<>();
        NAMES.forEach(name -> values.put(name, new StringByteIterator("of " + name)));
        return values;
    }

    private static Operation operation(Operation.Kind kind) {
        Operation operation = new Operation(ended -> assertThat(ended.status()).isEqualTo(Status.OK)).reset(kind, "t");
        operation.key().set(Bytes.of("k"));
        return operation;
    }
}
