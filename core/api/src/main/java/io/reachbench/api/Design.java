package io.reachbench.api;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;

/**
 * An in-switch design: a P4 program, and what it needs from the rack's other roles. It becomes a binding of its name.
 * Register it in {@code META-INF/services/io.reachbench.api.Design}. docs/extending/designs.md has the rules that its
 * program must follow.
 *
 * <p>Each role gets its own part, and calls it on one thread. A part must not block, or read the system's clock or
 * random numbers, because it also runs in virtual time.
 */
public interface Design {
    /** Where the records of the keys that have a slot are. */
    enum Values {
        /** There are no slots. */
        NONE,
        /** In the switch's registers, up to {@code cache.valuebytes}. */
        IN_REGISTERS,
        /** In packets that the switch recirculates, up to one datagram. */
        IN_PACKETS,
        /** On any server that the program chooses, which keeps a copy if the key is not its own. */
        ON_SERVERS
    }

    /** The design's part of the controller, for one epoch. */
    interface Controller {
        /**
         * Called before a slot is evicted, and for every slot before a cut. Run {@code done} once no acknowledged write
         * of the slot's key is only a copy, nor can become one before that eviction or cut.
         */
        default void drain(int slot, Runnable done) {
            done.run();
        }
    }

    /** The design's part of one client thread. Each header is lent for the call. */
    interface Client {
        /**
         * Fills in a request's header, which starts as zeros.
         *
         * @param attempt 0 for the first sending, and higher for each later one
         */
        default void sending(Bytes key, int attempt, ByteBuffer header) {}

        /** Returns false to discard a reply and send its request again at once. */
        default boolean accepts(ByteBuffer header) {
            return true;
        }
    }

    /** The design's part of one server. */
    interface Server {
        /**
         * Sees a request's header, and may change it. It goes back with the reply.
         *
         * @param home whether the key is in this server's partition
         */
        default void serving(Bytes key, boolean home, ByteBuffer header) {}
    }

    /** The name on the command line: lower-case letters, digits and underscores. */
    String name();

    /** One line for {@code --help}. */
    String summary();

    /** The program's file. It and the files it includes are sought beside this class, and then among the bundled ones. */
    default String program() {
        return name() + ".p4";
    }

    /** The properties it reads, besides the rack's. */
    default List<Setting<?>> settings() {
        return List.of();
    }

    /** Macros for the program, besides the rack's. */
    default Map<String, String> defines(Settings settings) {
        return Map.of();
    }

    default Values values() {
        return Values.IN_REGISTERS;
    }

    /** The default of {@code cache.size}. */
    default int slots() {
        return 10_000;
    }

    /** The size of the program's {@code design_h}, which follows {@code kv_h} in every packet: 0, 8, 16 and so on to 64. */
    default int headerBytes() {
        return 0;
    }

    /** Called as each epoch opens. The changes that it makes to tables take effect before any request. */
    default Controller controller(Settings settings, ControlPlane rack) {
        return new Controller() {};
    }

    /** Used only if there is a header. */
    default Client client(Settings settings) {
        return new Client() {};
    }

    /** Used only if there is a header. Servers are numbered from 0. */
    default Server server(Settings settings, int number) {
        return new Server() {};
    }
}
