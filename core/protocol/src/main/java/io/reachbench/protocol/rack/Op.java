package io.reachbench.protocol.rack;

/** What a packet asks for. A reply keeps its request's code. {@code headers.p4} and {@code hotkeys.p4} describe them. */
public final class Op {
    public static final int GET = 1;
    public static final int PUT = 2;
    public static final int UPDATE = 3;
    public static final int SCAN = 4;

    public static final int CUT = 16;
    public static final int RESET = 17;
    public static final int EVICT = 18;
    public static final int READ_CUT = 19;
    public static final int FREQUENCY = 20;
    public static final int CLEAR_COUNTS = 21;

    public static final int HOT = 32;

    private Op() {}
}
