package io.reachbench.p4.runtime;

import java.math.BigInteger;

/** What a table entry asks of one key field. {@link Exact} suits a field of any match kind. */
public sealed interface Match {
    /** The field equals the value. */
    record Exact(BigInteger value) implements Match {}

    /** The field equals the value wherever the mask has a one. */
    record Ternary(BigInteger value, BigInteger mask) implements Match {}

    /** The field's most significant bits equal the value's. */
    record Lpm(BigInteger value, int prefixLength) implements Match {}

    /** The field lies between the bounds, both included. */
    record Range(BigInteger low, BigInteger high) implements Match {}
}
