package io.reachbench.p4.compiler.optimizer;

import static io.reachbench.p4.runtime.Intrinsic.CLONE_SESSION;
import static io.reachbench.p4.runtime.Intrinsic.DROP_PORT;
import static io.reachbench.p4.runtime.Intrinsic.EGRESS_PORT;
import static io.reachbench.p4.runtime.Intrinsic.EGRESS_SPEC;
import static io.reachbench.p4.runtime.Intrinsic.INGRESS_PORT;
import static io.reachbench.p4.runtime.Intrinsic.INSTANCE_TYPE;
import static io.reachbench.p4.runtime.Intrinsic.MCAST_GRP;
import static io.reachbench.p4.runtime.Intrinsic.OUTCOME;
import static io.reachbench.p4.runtime.Intrinsic.PORT;
import static io.reachbench.p4.runtime.Intrinsic.RECIRCULATE_FIELD_LIST;
import static io.reachbench.p4.runtime.Intrinsic.RESUBMIT_FIELD_LIST;
import static io.reachbench.p4.runtime.Intrinsic.TRUNCATE_LENGTH;
import static java.util.Objects.requireNonNull;

import io.reachbench.p4.compiler.ir.Ir;
import io.reachbench.p4.compiler.ir.Ir.Expr;
import io.reachbench.p4.compiler.ir.Ir.Op;
import io.reachbench.p4.compiler.ir.Ir.Stmt;
import io.reachbench.p4.compiler.ir.Stage;
import io.reachbench.p4.runtime.Stages;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** Joins the stages into the body of {@code Stages.arrive}. */
public final class ArrivalPath {
    /** The lowering's labels are positive. */
    private static final int END = -1;

    private ArrivalPath() {}

    /** Leaves every packet to the runtime after ingress. */
    public static List<Stmt> throughIngress(Map<Stage, List<Stmt>> stages) {
        List<Stmt> path = new ArrayList<>(List.of(Ir.store(INGRESS_PORT, Ir.load(PORT))));
        path.addAll(requireNonNull(stages.get(Stage.PARSE)));
        path.addAll(requireNonNull(stages.get(Stage.INGRESS)));
        path.add(outcome(Stages.AFTER_INGRESS));
        return path;
    }

    public static List<Stmt> throughDeparser(Map<Stage, List<Stmt>> stages) {
        Stmt endIfDropped =
                Ir.when(Ir.op(Op.EQUAL, Ir.load(EGRESS_SPEC), DROP_PORT), outcome(Stages.DROPPED), new Ir.Leave(END));
        List<Stmt> path = throughIngress(stages);
        path.add(Ir.when(any(CLONE_SESSION, RESUBMIT_FIELD_LIST, MCAST_GRP), new Ir.Leave(END)));
        path.add(endIfDropped);
        path.add(Ir.store(INSTANCE_TYPE, Ir.ZERO));
        path.add(Ir.store(EGRESS_PORT, Ir.load(EGRESS_SPEC)));
        path.add(Ir.store(PORT, Ir.load(EGRESS_SPEC)));
        path.addAll(requireNonNull(stages.get(Stage.EGRESS)));
        path.add(Ir.when(
                any(CLONE_SESSION, RECIRCULATE_FIELD_LIST, TRUNCATE_LENGTH),
                outcome(Stages.AFTER_EGRESS),
                new Ir.Leave(END)));
        path.add(endIfDropped);
        path.addAll(requireNonNull(stages.get(Stage.DEPARSE)));
        path.add(outcome(Stages.DEPARSED));
        return List.of(new Ir.Block(END, false, path));
    }

    private static Stmt outcome(int outcome) {
        return Ir.store(OUTCOME, Ir.of(outcome));
    }

    private static Expr any(int... words) {
        return Arrays.stream(words).mapToObj(Ir::load).reduce(Ir.ZERO, (a, b) -> Ir.op(Op.OR, a, b));
    }
}
