package io.reachbench.p4.compiler.ir;

import io.reachbench.p4.compiler.ir.Ir.Expr;
import io.reachbench.p4.compiler.ir.Ir.Stmt;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/** Walks and rewrites the {@link Ir}. */
public final class IrTree {
    private IrTree() {}

    public static List<Expr> operands(Expr expr) {
        if (expr instanceof Ir.Load load) {
            return List.of(load.address());
        } else if (expr instanceof Ir.Binary binary) {
            return List.of(binary.left(), binary.right());
        } else if (expr instanceof Ir.Choose choose) {
            return List.of(choose.condition(), choose.yes(), choose.no());
        } else if (expr instanceof Ir.Call call) {
            return call.arguments();
        } else if (expr instanceof Ir.Span span) {
            return List.of(span.address());
        }
        return expr instanceof Ir.PacketLoad load ? List.of(load.offset()) : List.of();
    }

    /** The expressions that a statement itself evaluates, without those in its bodies or in a mark. */
    public static List<Expr> operands(Stmt statement) {
        if (statement instanceof Ir.Store store) {
            return List.of(store.address(), store.value());
        } else if (statement instanceof Ir.PacketStore store) {
            return List.of(store.offset(), store.value());
        } else if (statement instanceof Ir.SetLocal set) {
            return List.of(set.value());
        } else if (statement instanceof Ir.Run run) {
            return List.of(run.call());
        }
        return statement instanceof Ir.If branch ? List.of(branch.condition()) : List.of();
    }

    public static List<List<Stmt>> bodies(Stmt statement) {
        if (statement instanceof Ir.If branch) {
            return List.of(branch.yes(), branch.no());
        } else if (statement instanceof Ir.Block block) {
            return List.of(block.body());
        }
        return statement instanceof Ir.Transfer transfer ? List.of(transfer.body()) : List.of();
    }

    /** Visits the statements, and all those nested in them. */
    public static void forEachStatement(List<Stmt> body, Consumer<Stmt> visitor) {
        for (Stmt statement : body) {
            visitor.accept(statement);
            bodies(statement).forEach(nested -> forEachStatement(nested, visitor));
        }
    }

    /** Visits every node of the statement's own {@link #operands}. */
    public static void forEachExpr(Stmt statement, Consumer<Expr> visitor) {
        visit(operands(statement), visitor);
    }

    private static void visit(List<Expr> expressions, Consumer<Expr> visitor) {
        for (Expr expr : expressions) {
            visitor.accept(expr);
            visit(operands(expr), visitor);
        }
    }

    /** The address of a load or a store, or -1 if it is worked out at run time. */
    public static int fixed(Expr address) {
        return address instanceof Ir.Const known ? (int) known.value() : -1;
    }

    /** The fixed address that an expression loads from, or -1. */
    public static int loaded(Expr expr) {
        return expr instanceof Ir.Load load ? fixed(load.address()) : -1;
    }

    /** The statement with each of its nested lists of statements rewritten. */
    public static Stmt mapBodies(Stmt statement, UnaryOperator<List<Stmt>> rewrite) {
        if (statement instanceof Ir.If branch) {
            return new Ir.If(branch.condition(), rewrite.apply(branch.yes()), rewrite.apply(branch.no()));
        } else if (statement instanceof Ir.Block block) {
            return new Ir.Block(block.label(), block.repeats(), rewrite.apply(block.body()));
        } else if (statement instanceof Ir.Transfer transfer) {
            return new Ir.Transfer(transfer.extracts(), transfer.address(), rewrite.apply(transfer.body()));
        }
        return statement;
    }

    /** The statement with each load and local in its own operands rewritten, and constants folded. */
    public static Stmt mapLoads(Stmt statement, UnaryOperator<Expr> rewrite) {
        if (statement instanceof Ir.Store store) {
            return new Ir.Store(mapLoads(store.address(), rewrite), mapLoads(store.value(), rewrite));
        } else if (statement instanceof Ir.PacketStore store) {
            return new Ir.PacketStore(
                    mapLoads(store.offset(), rewrite), store.bytes(), mapLoads(store.value(), rewrite));
        } else if (statement instanceof Ir.SetLocal set) {
            return new Ir.SetLocal(set.number(), mapLoads(set.value(), rewrite));
        } else if (statement instanceof Ir.Run run) {
            return new Ir.Run((Ir.Call) mapLoads(run.call(), rewrite));
        } else if (statement instanceof Ir.If branch) {
            return new Ir.If(mapLoads(branch.condition(), rewrite), branch.yes(), branch.no());
        }
        return statement;
    }

    private static Expr mapLoads(Expr expr, UnaryOperator<Expr> rewrite) {
        if (expr instanceof Ir.Load load) {
            return rewrite.apply(new Ir.Load(mapLoads(load.address(), rewrite)));
        } else if (expr instanceof Ir.Local) {
            return rewrite.apply(expr);
        } else if (expr instanceof Ir.Binary binary) {
            return Ir.op(binary.op(), mapLoads(binary.left(), rewrite), mapLoads(binary.right(), rewrite));
        } else if (expr instanceof Ir.Choose choose) {
            return Ir.choose(
                    mapLoads(choose.condition(), rewrite),
                    mapLoads(choose.yes(), rewrite),
                    mapLoads(choose.no(), rewrite));
        } else if (expr instanceof Ir.Call call) {
            return new Ir.Call(
                    call.method(),
                    call.arguments().stream()
                            .map(argument -> mapLoads(argument, rewrite))
                            .toList());
        } else if (expr instanceof Ir.Span span) {
            return new Ir.Span(mapLoads(span.address(), rewrite), span.words(), span.written());
        }
        return expr instanceof Ir.PacketLoad load
                ? new Ir.PacketLoad(mapLoads(load.offset(), rewrite), load.bytes())
                : expr;
    }
}
