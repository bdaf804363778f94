package io.reachbench.client.rack;

import io.reachbench.metrics.Metrics;
import io.reachbench.net.Counters;
import io.reachbench.net.Counters.Counter;
import io.reachbench.protocol.control.ControlPeer;
import io.reachbench.protocol.control.Message;
import io.reachbench.protocol.control.MessageCodec;
import io.reachbench.protocol.control.SlotRecord;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Sends preserved records to the controller. The switch stays closed until that is done, so each datagram is filled.
 */
final class RecordUploads {
    static final int WINDOW = 64;

    private final ControlPeer controller;
    private final Counter handedOver;

    RecordUploads(ControlPeer controller, Counters counters) {
        this.controller = controller;
        handedOver = counters.declare(Metrics.RECORDS_HANDED_OVER);
    }

    /** Runs {@code then} once the servers have them all. */
    void send(List<SlotRecord> records, Runnable then) {
        AtomicInteger left = new AtomicInteger(records.size());
        for (int first = 0; first < records.size(); ) {
            List<SlotRecord> page = MessageCodec.page(records, first);
            int count = page.size();
            first += count;
            controller.ask(new Message.HandOver(page), Message.Done.class, done -> {
                handedOver.add(count);
                if (left.addAndGet(-count) == 0) {
                    then.run();
                }
            });
        }
        if (records.isEmpty()) {
            then.run();
        }
    }
}
