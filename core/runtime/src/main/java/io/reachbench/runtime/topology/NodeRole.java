package io.reachbench.runtime.topology;

import io.reachbench.net.Lifecycle;
import io.reachbench.net.Node;
import java.util.List;
import java.util.function.Function;

/** Roles that are nothing but a {@link Node} behind each port, all on one event loop. */
public interface NodeRole extends DeclaredRole {
    /**
     * Does once, before any data is opened or port bound, what all starts share, such as compiling a program. The
     * result gives a node for each port. The last may have a {@link Lifecycle}.
     */
    Function<RoleContext, List<Node>> prepare(RuntimeKind runtime);
}
