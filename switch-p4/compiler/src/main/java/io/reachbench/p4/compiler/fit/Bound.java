package io.reachbench.p4.compiler.fit;

import java.util.List;

/**
 * The least of a resource that a program needs.
 *
 * @param causes what needs it, the largest first, each as {@code file:line:column: what}
 */
public record Bound(String resource, long atLeast, long available, List<String> causes) {
    public boolean exceeded() {
        return atLeast > available;
    }
}
