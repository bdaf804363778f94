package io.reachbench.runtime.topology;

import io.reachbench.net.Node;
import java.util.function.Function;

/** Roles that are nothing but a {@link Node} behind each port, all on one event loop. */
public interface NodeRole extends DeclaredRole {

    /** Does once, before any data is opened or port bound, what all starts share, such as compiling a program. */
    Function<RoleContext, RoleNodes> prepare(RuntimeKind runtime);
}
