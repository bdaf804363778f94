package io.reachbench.softswitch;

import io.reachbench.metrics.Metrics;
import io.reachbench.net.Counters.Counter;
import io.reachbench.net.Environment;
import io.reachbench.net.Node;
import io.reachbench.net.Transport;
import io.reachbench.protocol.Blob;
import io.reachbench.protocol.control.Message;
import io.reachbench.protocol.control.MessageCodec;
import io.reachbench.protocol.control.TableChange;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The switch's management port. It applies the controller's table changes exactly once and in order, and never those
 * meant for an earlier boot or sent by a controller that has been replaced.
 */
public final class ManagementPort implements Node {
    private record EntryId(String table, List<TableChange.Field> key) {}

    private final TableTarget target;
    private final long controller;
    private final Transport transport;
    private final long boot;
    private final Map<EntryId, Blob> cookies = new LinkedHashMap<>();
    private final Counter tableChanges;
    private final Counter malformed;
    private final Counter strangers;
    private @Nullable List<Blob> cookieList;
    private int epoch;
    private long sequence;
    private int clearedIn;

    public ManagementPort(TableTarget target, long controller, Environment environment) {
        this.target = target;
        this.controller = controller;
        transport = environment.transport();
        boot = environment.random().nextLong();
        tableChanges = environment.counters().declare(Metrics.TABLE_CHANGES);
        malformed = environment.counters().declare(Metrics.MALFORMED);
        strangers = environment.counters().declare(Metrics.FROM_STRANGERS);
    }

    @Override
    public void receive(long from, byte[] datagram, int length) {
        if (from != controller) {
            strangers.increment();
            return;
        }
        Message message = MessageCodec.decode(datagram, length);
        Message reply = null;
        if (message instanceof Message.Probe) {
            reply = new Message.SwitchState(boot, clearedIn);
        } else if (message instanceof Message.ChangeTables change) {
            reply = change.boot() == boot ? change(change) : null;
        } else if (message instanceof Message.ReadCookies read) {
            reply = read.boot() == boot ? readCookies(read.offset()) : null;
        } else {
            malformed.increment();
        }
        if (reply != null) {
            MessageCodec.send(MessageCodec.id(datagram), reply, controller, transport);
        }
    }

    @Override
    public long tick() {
        return NEVER;
    }

    private @Nullable Message change(Message.ChangeTables message) {
        long next = message.epoch() == epoch ? sequence + 1 : 1;
        if (message.epoch() < epoch || message.sequence() > next) {
            return null;
        }
        if (message.sequence() == next) {
            epoch = message.epoch();
            sequence = next - 1;
            try {
                message.changes().forEach(this::apply);
            } catch (IllegalArgumentException e) {
                return Message.Refused.because(e);
            }
            sequence = next;
        }
        return new Message.SwitchState(boot, clearedIn);
    }

    private void apply(TableChange change) {
        target.apply(change);
        if (change instanceof TableChange.AssignLanes) {
            return;
        }
        tableChanges.increment();
        cookieList = null;
        if (change instanceof TableChange.Add add && add.cookie().length() > 0) {
            cookies.put(new EntryId(add.table(), add.key()), add.cookie());
        } else if (change instanceof TableChange.Remove remove) {
            cookies.remove(new EntryId(remove.table(), remove.key()));
        } else if (change instanceof TableChange.Clear) {
            cookies.clear();
            clearedIn = epoch;
        }
    }

    private Message readCookies(int offset) {
        if (cookieList == null) {
            cookieList = List.copyOf(cookies.values());
        }
        return new Message.Cookies(MessageCodec.page(cookieList, offset));
    }
}
