package io.reachbench.p4.runtime;

/** Fixed addresses: the fields of {@code standard_metadata_t} in declared order, then the architecture's own words. */
public final class Intrinsic {
    public static final int INGRESS_PORT = 0;
    public static final int EGRESS_SPEC = 1;
    public static final int EGRESS_PORT = 2;
    public static final int INSTANCE_TYPE = 3;
    public static final int PACKET_LENGTH = 4;
    public static final int ENQ_TIMESTAMP = 5;
    public static final int ENQ_QDEPTH = 6;
    public static final int DEQ_TIMEDELTA = 7;
    public static final int DEQ_QDEPTH = 8;
    public static final int INGRESS_GLOBAL_TIMESTAMP = 9;
    public static final int EGRESS_GLOBAL_TIMESTAMP = 10;
    public static final int MCAST_GRP = 11;
    public static final int EGRESS_RID = 12;
    public static final int CHECKSUM_ERROR = 13;
    public static final int PARSER_ERROR = 14;
    public static final int STANDARD_METADATA_WORDS = 16;

    // Each of the following is zero for "not asked", and otherwise one more than its argument.
    public static final int CLONE_SESSION = 16;
    public static final int CLONE_FIELD_LIST = 17;
    public static final int RESUBMIT_FIELD_LIST = 18;
    public static final int RECIRCULATE_FIELD_LIST = 19;
    public static final int TRUNCATE_LENGTH = 20;

    /** The rounds of {@code for} loops in this pass. */
    public static final int LOOP_ROUNDS = 21;

    /** Bytes added by setValid less those removed by setInvalid, which BMv2 shows in egress's packet_length. */
    public static final int GROWTH = 22;

    /** Where the payload starts in the packet buffer. */
    public static final int CURSOR = 23;

    // The runtime and the generated code pass the following to each other, so they are never kept in JVM locals.

    /** Where the frame ends in the packet buffer. */
    public static final int FRAME_END = 24;

    /** The port at which a packet arrives, and once it has reached egress, the one at which it leaves. */
    public static final int PORT = 25;

    /** How far {@link Stages#arrive} took the packet. */
    public static final int OUTCOME = 26;

    /** After the deparser, the packet is what it wrote to the output, and then the packet buffer from here on. */
    public static final int UNCOPIED = 27;

    public static final int WORDS = 28;

    /** Not an address: the {@code egress_spec} that drops a packet. */
    public static final int DROP_PORT = 511;

    private Intrinsic() {}
}
