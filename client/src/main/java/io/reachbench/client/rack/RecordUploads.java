package io.reachbench.client.rack;

import io.reachbench.metrics.Metrics;
import io.reachbench.net.Counters;
import io.reachbench.net.Counters.Counter;
import io.reachbench.protocol.control.ControlPeer;
import io.reachbench.protocol.control.Message;
import io.reachbench.protocol.control.SlotRecord;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** Sends preserved records to the controller. The switch stays closed until that is done, so each datagram is filled. */
final class RecordUploads {
    static final int WINDOW = 64;

    private static final int MESSAGE_BYTES = 1400;

    /** At least what a record takes in a message besides its key and value. */
    private static final int RECORD_OVERHEAD_BYTES = 16;

    private final ControlPeer controller;
    private final Counter handedOver;

    RecordUploads(ControlPeer controller, Counters counters) {
        this.controller = controller;
        handedOver = counters.declare(Metrics.RECORDS_HANDED_OVER);
    }

    /** Runs {@code then} once the servers have them all. */
    void send(List<SlotRecord> records, Runnable then) {
        AtomicInteger left = new AtomicInteger(records.size());
        for (int first = 0, end = 0; first < records.size(); first = end) {
            for (int bytes = 0; end < records.size(); end++) {
                bytes += records.get(end).key().length()
                        + records.get(end).value().length()
                        + RECORD_OVERHEAD_BYTES;
                if (bytes > MESSAGE_BYTES) {
                    break;
                }
            }
            int count = end - first;
            controller.ask(new Message.HandOver(records.subList(first, end)), Message.Done.class, done -> {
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
