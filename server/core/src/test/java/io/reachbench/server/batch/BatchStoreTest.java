package io.reachbench.server.batch;

import static org.assertj.core.api.Assertions.assertThat;

import io.reachbench.api.Bytes;
import io.reachbench.net.Counters;
import io.reachbench.protocol.batch.Answers;
import io.reachbench.protocol.batch.Frame;
import io.reachbench.protocol.batch.Operations;
import io.reachbench.protocol.partition.PartitionLayout;
import io.reachbench.protocol.rack.FieldList;
import io.reachbench.protocol.rack.Op;
import io.reachbench.protocol.rack.RecordShape;
import io.reachbench.server.engine.simulated.SimulatedEngine;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class BatchStoreTest {
    private static final long CLIENT = 77;

    private final SimulatedEngine engine = new SimulatedEngine(true);
    private BatchStore store = start();
    private final long session = store.open(CLIENT, new Bytes());

    @Test
    void aRepeatedBatchIsAnsweredButNotAppliedEvenAfterARestart() {
        assertThat(serve(0, 1, put("a", "old"))).containsExactly("done");
        assertThat(serve(1, 2, put("a", "new"))).containsExactly("done");
        engine.commit();
        engine.restart();
        store = start();

        assertThat(serve(0, 1, put("a", "old").append(get("a")))).containsExactly("done", "new");
    }

    @Test
    void aBatchThatItsLaneHasLeftBehindIsDropped() {
        serve(0, 2, put("a", "new"));

        assertThat(outcome(session, CLIENT, 0, 1, put("a", "old"), new Bytes())).isEqualTo(BatchStore.STALE);
        assertThat(serve(0, 3, get("a"))).containsExactly("new");
    }

    @Test
    void aSessionThatLostItsSeatOrIsAnothersCannotWrite() {
        assertThat(outcome(session, CLIENT + 1, 0, 1, put("a", "x"), new Bytes()))
                .isEqualTo(Frame.EXPIRED);
        serve(0, 9, put("a", "x"));
        store.open(1, new Bytes());
        long successor = store.open(CLIENT, new Bytes());

        assertThat(outcome(session, CLIENT, 0, 10, put("a", "y"), new Bytes())).isEqualTo(Frame.EXPIRED);
        assertThat(outcome(successor, CLIENT, 0, 1, put("a", "z"), new Bytes())).isEqualTo(Frame.SERVED);
        assertThat(serve(0, 11, get("a"))).containsExactly("z");
    }

    @Test
    void updatesOfOneKeyInOneBatchAllCount() {
        serve(0, 1, update("a", "x", "1").append(update("a", "y", "2")));

        assertThat(serve(0, 2, get("a")).get(0)).contains("x1", "y2");
    }

    @Test
    void aRefusedWriteIsRefusedAgainWhenRepeatedAndSparesTheOthers() {
        String large = "v".repeat(700_000);
        serve(0, 1, update("a", "x", large));
        Bytes batch = put("b", "1").append(update("a", "y", large)).append(put("c", "2"));

        List<String> first = serve(0, 2, batch);

        assertThat(first.get(1)).contains("the limit is");
        assertThat(List.of(first.get(0), first.get(2))).containsOnly("done");
        assertThat(serve(0, 2, batch)).isEqualTo(first);
    }

    @Test
    void readsBeyondAFullReplyArePutOff() {
        serve(0, 1, put("a", "v".repeat(100_000)));

        assertThat(serve(0, 2, get("a").append(get("a"))).get(1)).isEqualTo("later");
    }

    private BatchStore start() {
        return new BatchStore(engine, PartitionLayout.hash(1).share(0), 2, new Counters());
    }

    private List<String> serve(int lane, long id, Bytes batch) {
        Bytes reply = new Bytes();
        assertThat(outcome(session, CLIENT, lane, id, batch, reply)).isEqualTo(Frame.SERVED);
        Operations operations = new Operations();
        operations.open(batch.array(), 0, batch.length());
        Answers answers = new Answers();
        assertThat(answers.open(reply, operations.count())).isTrue();
        List<String> texts = new ArrayList<>();
        for (int i = 0; i < operations.count(); i++, answers.advance()) {
            String content = new String(answers.array(), answers.offset(), answers.length(), StandardCharsets.UTF_8);
            texts.add(answers.code() == Answers.DONE ? "done" : answers.code() == Answers.DEFERRED ? "later" : content);
        }
        return texts;
    }

    private int outcome(long ofSession, long client, int lane, long id, Bytes batch, Bytes reply) {
        Operations operations = new Operations();
        assertThat(operations.open(batch.array(), 0, batch.length())).isTrue();
        return store.serve(new Frame().start(Frame.BATCH, 0, lane, client, id).session(ofSession), operations, reply);
    }

    private static Bytes put(String key, String value) {
        return operation(Op.PUT, RecordShape.BARE, key, Bytes.of(value));
    }

    private static Bytes update(String key, String field, String value) {
        Bytes fields = new Bytes();
        FieldList.append(fields, field.getBytes(StandardCharsets.UTF_8), Bytes.of(value));
        return operation(Op.UPDATE, RecordShape.ABSENT, key, fields);
    }

    private static Bytes get(String key) {
        return operation(Op.GET, RecordShape.ABSENT, key, new Bytes());
    }

    private static Bytes operation(int op, int shape, String key, Bytes content) {
        Bytes list = new Bytes();
        Operations.append(list, op, shape, Bytes.of(key), content);
        return list;
    }
}
