package io.reachbench.p4.compiler.types;

/** The dotted name of an instance of a parser, control or table, and a key that tells it from others of that name. */
public record InstancePath(String name, String key) {
    public static final InstancePath TOP = new InstancePath("", "");
}
