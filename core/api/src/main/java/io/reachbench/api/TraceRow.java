package io.reachbench.api;

/**
 * One line of a text trace. Cells are numbered from 0, and have lost the blanks and quotes around them. A method throws
 * {@link IllegalArgumentException} if its cell is not as expected. {@code what} names the cell in that message.
 */
public interface TraceRow {
    int cells();

    /** Whether the cell starts with digits that are all of it, or that a decimal point or comma and more digits follow. */
    boolean isNumber(int cell);

    /** The digits that {@link #isNumber} found before any fraction. */
    long truncated(int cell);

    long wholeNumber(int cell, String what);

    /** The meaning of a word such as {@code get}, {@code SET_LEASE}, {@code write} or {@code del}. */
    Operation.Kind operation(int cell, String what);

    /** Sets the key to these cells, both included, with the separators between them. */
    void key(int firstCell, int lastCell, Bytes key);

    /** A refusal of the whole row. {@code expected} completes "expected ...". */
    IllegalArgumentException refusal(String expected);
}
