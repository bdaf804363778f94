package io.reachbench.p4.runtime;

import java.math.BigInteger;
import java.util.List;

/** Takes what a program reports. A pipeline that has no listener discards it. */
public interface Listener {
    void digest(long receiver, List<BigInteger> fields);

    /** The text of a {@code log_msg}, with its values filled in. */
    void log(String message);
}
