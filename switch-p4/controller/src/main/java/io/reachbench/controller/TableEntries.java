package io.reachbench.controller;

import io.reachbench.net.Address;
import io.reachbench.protocol.Blob;
import io.reachbench.protocol.control.TableChange;
import io.reachbench.protocol.control.TableChange.Field;
import io.reachbench.protocol.partition.KeyDigest;
import io.reachbench.protocol.partition.TokenRange;
import io.reachbench.protocol.rack.RackAddresses;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The tables and actions that every program has. An edited program must keep these names. */
public final class TableEntries {
    private static final int REPORT_SESSION = 1;

    private TableEntries() {}

    /** Takes a switch in any state to serving {@code epoch} with an empty cache. */
    public static List<TableChange> opening(
            int epoch, RackAddresses addresses, List<TokenRange> shares, boolean reports) {
        List<TableChange> changes = new ArrayList<>();
        changes.add(new TableChange.Clear());
        changes.add(sender(addresses.controller(), "from_controller"));
        for (TokenRange share : shares) {
            long server = addresses.servers().get(share.server());
            changes.add(sender(server, "from_server"));
            Field tokens = new Field(number(share.firstToken()), number(share.lastToken()));
            changes.add(new TableChange.Add("partitions", List.of(tokens), "to_server", ipAndPort(server), Blob.EMPTY));
        }
        if (reports) {
            changes.add(new TableChange.Mirror(REPORT_SESSION));
            changes.add(new TableChange.SetDefault("reports", "report_to", ipAndPort(addresses.controller())));
        }
        changes.add(new TableChange.SetDefault("mode", "open", List.of(number(epoch))));
        return changes;
    }

    public static TableChange closing(int epoch) {
        return new TableChange.SetDefault("mode", "closed", List.of(number(epoch)));
    }

    public static TableChange add(Blob key, int slot, Blob cookie) {
        return new TableChange.Add("lookup", digest(key), "cached", List.of(number(slot)), cookie);
    }

    public static TableChange remove(Blob key) {
        return new TableChange.Remove("lookup", digest(key));
    }

    private static TableChange sender(long address, String action) {
        List<Field> key = ipAndPort(address).stream().map(TableEntries::exact).toList();
        return new TableChange.Add("senders", key, action, List.of(), Blob.EMPTY);
    }

    private static List<Field> digest(Blob key) {
        ByteBuffer digest = ByteBuffer.allocate(16)
                .putLong(KeyDigest.high(key.array(), key.length()))
                .putLong(KeyDigest.low(key.array(), key.length()));
        return List.of(exact(Blob.of(digest.array())));
    }

    private static List<Blob> ipAndPort(long address) {
        return List.of(number(Integer.toUnsignedLong(Address.ip(address))), number(Address.port(address)));
    }

    static List<Field> exact(long[] key) {
        return numbers(key).stream().map(TableEntries::exact).toList();
    }

    static List<Blob> numbers(long[] values) {
        return Arrays.stream(values).mapToObj(TableEntries::number).toList();
    }

    private static Field exact(Blob value) {
        return new Field(value, Blob.EMPTY);
    }

    private static Blob number(long value) {
        int zeros = Math.min(Long.numberOfLeadingZeros(value) / 8, 7);
        return Blob.of(ByteBuffer.allocate(8).putLong(value).array(), zeros, 8 - zeros);
    }
}
