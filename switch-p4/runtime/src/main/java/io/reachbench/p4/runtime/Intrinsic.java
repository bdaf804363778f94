package io.reachbench.p4.runtime;

/** Fixed addresses: the fields of {@code standard_metadata_t} in declared order, then requests to the architecture. */
public final class Intrinsic {
    public static final int INGRESS_PORT = 0;
    public static final int EGRESS_SPEC = 1;
    public static final int EGRESS_PORT = 2;
    public static final int INSTANCE_TYPE = 3;
    public static final int PACKET_LENGTH = 4;
    public static final int MCAST_GRP = 11;
    public static final int EGRESS_RID = 12;
    public static final int CHECKSUM_ERROR = 13;
    public static final int PARSER_ERROR = 14;
    public static final int STANDARD_METADATA_WORDS = 16;

    /** Bytes added by setValid less those removed by setInvalid, which BMv2 shows in egress's packet_length. */
    public static final int GROWTH = 16;

    // Each of the following is zero for "not asked", and otherwise one more than its argument.
    public static final int CLONE_SESSION = 17;
    public static final int CLONE_FIELD_LIST = 18;
    public static final int RESUBMIT_FIELD_LIST = 19;
    public static final int RECIRCULATE_FIELD_LIST = 20;
    public static final int TRUNCATE_LENGTH = 21;

    public static final int WORDS = 22;

    /** Not an address: the {@code egress_spec} that drops a packet. */
    public static final int DROP_PORT = 511;

    private Intrinsic() {}
}
