package io.reachbench.p4.compiler.codegen;

import static java.util.Objects.requireNonNull;

import io.reachbench.p4.compiler.ir.Ir;
import io.reachbench.p4.compiler.ir.Ir.Expr;
import io.reachbench.p4.compiler.ir.Ir.Op;
import io.reachbench.p4.compiler.ir.Ir.Stmt;
import io.reachbench.p4.compiler.ir.IrTree;
import io.reachbench.p4.runtime.Arithmetic;
import io.reachbench.p4.runtime.CoveragePipelineState;
import io.reachbench.p4.runtime.Hashes;
import io.reachbench.p4.runtime.PipelineState;
import io.reachbench.p4.runtime.TracingPipelineState;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * Writes the bytecode of one method. Packet bytes, register cells and table rows are reached without calls of our own,
 * because HotSpot stops inlining into a method once it is large.
 */
final class MethodWriter {
    private static final String BIT_BUFFER = BoundFields.PACKAGE + "BitBuffer";
    private static final int MEMORY = 1;
    private static final int PACKET = 2;
    private static final int LEFT_LABEL = 3;
    private static final int FIRST_LOCAL = 4;
    private static final Map<String, Method> RUNTIME = new HashMap<>();

    static {
        // PipelineState comes before its subclasses, so that a name stands for its method and not for an override.
        for (Class<?> owner : List.of(
                PipelineState.class,
                TracingPipelineState.class,
                CoveragePipelineState.class,
                Arithmetic.class,
                Hashes.class)) {
            for (Method method : owner.getDeclaredMethods()) {
                if (Modifier.isPublic(method.getModifiers())) {
                    RUNTIME.putIfAbsent(method.getName(), method);
                }
            }
        }
    }

    private final MethodVisitor out;
    private final BoundFields fields;
    private final boolean watchable;
    private final Map<Integer, Label> blockEnds = new HashMap<>();

    /** If {@code watchable}, registers are reached through the state. */
    MethodWriter(MethodVisitor out, BoundFields fields, boolean watchable) {
        this.out = out;
        this.fields = fields;
        this.watchable = watchable;
    }

    /** Writes all but the return, and gives the number of bytes. */
    int write(List<Stmt> body) {
        fields.pushMemory(out);
        out.visitVarInsn(Opcodes.ASTORE, MEMORY);
        fields.pushPacket(out);
        out.visitFieldInsn(Opcodes.GETFIELD, BIT_BUFFER, "bytes", "[B");
        out.visitVarInsn(Opcodes.ASTORE, PACKET);
        statements(body);
        Label end = new Label();
        out.visitLabel(end);
        return end.getOffset();
    }

    private void statements(List<Stmt> body) {
        body.forEach(this::statement);
    }

    private void statement(Stmt statement) {
        if (statement instanceof Ir.SetLocal set) {
            push(set.value());
            out.visitVarInsn(Opcodes.LSTORE, FIRST_LOCAL + 2 * set.number());
        } else if (statement instanceof Ir.Store store) {
            out.visitVarInsn(Opcodes.ALOAD, MEMORY);
            pushInt(store.address());
            push(store.value());
            out.visitInsn(Opcodes.LASTORE);
        } else if (statement instanceof Ir.PacketStore store) {
            accessPacket(store.offset(), store.bytes(), store.value());
        } else if (statement instanceof Ir.Run run) {
            call(run.call());
        } else if (statement instanceof Ir.If branch) {
            either(
                    branch.condition(),
                    () -> statements(branch.yes()),
                    branch.no().isEmpty() ? null : () -> statements(branch.no()));

        } else if (statement instanceof Ir.Block block) {
            block(block);
        } else if (statement instanceof Ir.Leave leave) {
            leave(leave.label());
        } else if (statement instanceof Ir.Outlined outlined) {
            outlined(outlined);
        }
    }

    private void block(Ir.Block block) {
        Label start = new Label();
        Label end = new Label();
        blockEnds.put(block.label(), end);
        out.visitLabel(start);
        statements(block.body());
        if (block.repeats()) {
            out.visitJumpInsn(Opcodes.GOTO, start);
        }
        out.visitLabel(end);
    }

    private void outlined(Ir.Outlined outlined) {
        out.visitVarInsn(Opcodes.ALOAD, 0);
        out.visitMethodInsn(Opcodes.INVOKESPECIAL, BoundFields.CLASS, outlined.method(), "()I", false);
        out.visitVarInsn(Opcodes.ISTORE, LEFT_LABEL);
        for (int label : outlined.leaves()) {
            Label other = new Label();
            out.visitVarInsn(Opcodes.ILOAD, LEFT_LABEL);
            pushInt(Ir.of(label));
            out.visitJumpInsn(Opcodes.IF_ICMPNE, other);
            leave(label);
            out.visitLabel(other);
        }
    }

    private void leave(int label) {
        Label end = blockEnds.get(label);
        if (end != null) {
            out.visitJumpInsn(Opcodes.GOTO, end);
        } else {
            pushInt(Ir.of(label));
            out.visitInsn(Opcodes.IRETURN);
        }
    }

    private void either(Expr condition, Runnable yes, @Nullable Runnable no) {
        Label otherwise = new Label();
        Label end = new Label();
        jump(condition, false, no == null ? end : otherwise);
        yes.run();
        if (no != null) {
            out.visitJumpInsn(Opcodes.GOTO, end);
            out.visitLabel(otherwise);
            no.run();
        }
        out.visitLabel(end);
    }

    /** Jumps if the condition's truth is {@code when}. */
    private void jump(Expr condition, boolean when, Label target) {
        if (condition instanceof Ir.Choose and && and.no().equals(Ir.ZERO)) {
            shortCircuit(and.condition(), false, and.yes(), when, target);
        } else if (condition instanceof Ir.Choose or && or.yes().equals(Ir.ONE)) {
            shortCircuit(or.condition(), true, or.no(), when, target);
        } else if (!(condition instanceof Ir.Binary test) || !isComparison(test)) {
            push(condition);
            out.visitInsn(Opcodes.LCONST_0);
            out.visitInsn(Opcodes.LCMP);
            out.visitJumpInsn(when ? Opcodes.IFNE : Opcodes.IFEQ, target);
        } else if (test.op() == Op.EQUAL && test.right() instanceof Ir.Const zero && zero.value() == 0) {
            jump(test.left(), !when, target);
        } else {
            push(test.left());
            push(test.right());
            out.visitInsn(Opcodes.LCMP);
            int holds = test.op() == Op.EQUAL ? Opcodes.IFEQ : Opcodes.IFLT;
            int fails = test.op() == Op.EQUAL ? Opcodes.IFNE : Opcodes.IFGE;
            out.visitJumpInsn(when ? holds : fails, target);
        }
    }

    /** For {@code &&} and {@code ||}: the left operand is the result if its truth is {@code decisive}. */
    private void shortCircuit(Expr left, boolean decisive, Expr right, boolean when, Label target) {
        Label end = new Label();
        jump(left, decisive, decisive == when ? target : end);
        jump(right, when, target);
        out.visitLabel(end);
    }

    private static boolean isComparison(Ir.Binary binary) {
        return binary.op() == Op.EQUAL || binary.op() == Op.LESS;
    }

    private void push(Expr expr) {
        if (expr instanceof Ir.Const constant) {
            if (constant.value() == 0 || constant.value() == 1) {
                out.visitInsn(Opcodes.LCONST_0 + (int) constant.value());
            } else if (constant.value() == (short) constant.value()) {
                pushInt(constant);
                out.visitInsn(Opcodes.I2L);
            } else {
                out.visitLdcInsn(constant.value());
            }
        } else if (expr instanceof Ir.Local local) {
            out.visitVarInsn(Opcodes.LLOAD, FIRST_LOCAL + 2 * local.number());
        } else if (expr instanceof Ir.PacketLoad load) {
            accessPacket(load.offset(), load.bytes(), null);
        } else if (expr instanceof Ir.Span span) {
            push(span.address());
        } else if (expr instanceof Ir.Load load) {
            out.visitVarInsn(Opcodes.ALOAD, MEMORY);
            pushInt(load.address());
            out.visitInsn(Opcodes.LALOAD);
        } else if (expr instanceof Ir.Choose choose) {
            either(choose.condition(), () -> push(choose.yes()), () -> push(choose.no()));
        } else if (expr instanceof Ir.Call call) {
            if (call(call) != long.class) {
                out.visitInsn(Opcodes.I2L);
            }
        } else if (expr instanceof Ir.Binary binary) {
            binary(binary);
        }
    }

    private void binary(Ir.Binary binary) {
        if (isComparison(binary)) {
            either(binary, () -> out.visitInsn(Opcodes.LCONST_1), () -> out.visitInsn(Opcodes.LCONST_0));
            return;
        }
        int opcode =
                switch (binary.op()) {
                    case ADD -> Opcodes.LADD;
                    case SUBTRACT -> Opcodes.LSUB;
                    case MULTIPLY -> Opcodes.LMUL;
                    case AND -> Opcodes.LAND;
                    case OR -> Opcodes.LOR;
                    case XOR -> Opcodes.LXOR;
                    case SHIFT_LEFT -> Opcodes.LSHL;
                    case SHIFT_RIGHT -> Opcodes.LUSHR;
                    case SHIFT_RIGHT_SIGNED -> Opcodes.LSHR;
                    case EQUAL, LESS -> throw new AssertionError(binary);
                };
        push(binary.left());
        if (opcode == Opcodes.LSHL || opcode == Opcodes.LUSHR || opcode == Opcodes.LSHR) {
            pushInt(binary.right());
        } else {
            push(binary.right());
        }
        out.visitInsn(opcode);
    }

    /** Builds a large constant from halves, so that addresses never fill the constant pool. */
    private void pushInt(Expr expr) {
        if (expr instanceof Ir.Binary sum && sum.op() == Op.ADD && sum.right() instanceof Ir.Const) {
            // HotSpot merges the bounds checks of one int plus several constants.
            pushInt(sum.left());
            pushInt(sum.right());
            out.visitInsn(Opcodes.IADD);
            return;
        }
        if (!(expr instanceof Ir.Const constant)) {
            push(expr);
            out.visitInsn(Opcodes.L2I);
            return;
        }
        int value = (int) constant.value();
        out.visitIntInsn(value == (byte) value ? Opcodes.BIPUSH : Opcodes.SIPUSH, (short) value);
        if (value != (short) value) {
            out.visitIntInsn(Opcodes.SIPUSH, (value - (short) value) >> 16);
            out.visitIntInsn(Opcodes.BIPUSH, 16);
            out.visitInsn(Opcodes.ISHL);
            out.visitInsn(Opcodes.IADD);
        }
    }

    /** Loads from the packet buffer, or with a value, stores to it. */
    private void accessPacket(Expr offset, int bytes, @Nullable Expr value) {
        String type = bytes == 8 ? "J" : bytes == 4 ? "I" : "C";
        if (bytes > 1) {
            out.visitFieldInsn(
                    Opcodes.GETSTATIC,
                    BIT_BUFFER,
                    bytes == 8 ? "WORD" : bytes == 4 ? "INT" : "CHAR",
                    VarHandle.class.descriptorString());
        }
        out.visitVarInsn(Opcodes.ALOAD, PACKET);
        pushInt(offset);
        if (value != null) {
            pushNarrowed(value, 8 * bytes);
        }
        if (bytes == 1) {
            out.visitInsn(value == null ? Opcodes.BALOAD : Opcodes.BASTORE);
        } else {
            out.visitMethodInsn(
                    Opcodes.INVOKEVIRTUAL,
                    Type.getInternalName(VarHandle.class),
                    value == null ? "get" : "set",
                    value == null ? "([BI)" + type : "([BI" + type + ")V",
                    false);
        }
        if (value == null && bytes == 2) {
            out.visitInsn(Opcodes.I2L);
        } else if (value == null) {
            widen(8 * bytes);
        }
    }

    private void pushNarrowed(Expr value, int bits) {
        if (bits == 64) {
            push(value);
        } else {
            pushInt(value);
        }
        if (bits == 16) {
            out.visitInsn(Opcodes.I2C);
        }
    }

    /** Makes an unsigned long of the signed number on the stack. */
    private void widen(int bits) {
        if (bits < 64) {
            out.visitInsn(Opcodes.I2L);
            out.visitLdcInsn((1L << bits) - 1);
            out.visitInsn(Opcodes.LAND);
        }
    }

    /** Returns the type that the call leaves on the stack. */
    private Class<?> call(Ir.Call call) {
        String name = call.method();
        List<Expr> arguments = call.arguments();
        if (name.equals(Ir.FIND)) {
            String index = fields.pushIndex(out, IrTree.fixed(arguments.get(0)));
            arguments.stream().skip(1).forEach(this::push);
            out.visitMethodInsn(
                    Opcodes.INVOKEVIRTUAL, index, name, "(" + "J".repeat(arguments.size() - 1) + ")I", false);
            return int.class;
        } else if (name.equals(Ir.ROW_WORD)) {
            fields.pushRows(out, IrTree.fixed(arguments.get(0)));
            pushInt(arguments.get(1));
            out.visitInsn(Opcodes.LALOAD);
            return long.class;
        } else if (!watchable && (name.startsWith("readCell") || name.startsWith("writeCell"))) {
            return accessCell(arguments);
        }
        return callRuntime(requireNonNull(RUNTIME.get(name), name), arguments.iterator());
    }

    /** The arguments are the array, the index and, for a write, the value. */
    private Class<?> accessCell(List<Expr> arguments) {
        Type cell = fields.pushCells(out, IrTree.fixed(arguments.get(0)));
        int bits = BoundFields.bits(cell);
        pushInt(arguments.get(1));
        if (arguments.size() > 2) {
            pushNarrowed(arguments.get(2), bits);
            out.visitInsn(cell.getOpcode(Opcodes.IASTORE));
            return void.class;
        }
        out.visitInsn(cell.getOpcode(Opcodes.IALOAD));
        widen(bits);
        return long.class;
    }

    /** The state and the memory are passed without being named. Arguments beyond the parameters are not passed. */
    private Class<?> callRuntime(Method method, Iterator<Expr> arguments) {
        String owner = Type.getInternalName(method.getDeclaringClass());
        boolean isStatic = Modifier.isStatic(method.getModifiers());
        if (!isStatic) {
            fields.pushState(out);
            if (method.getDeclaringClass() != PipelineState.class) {
                out.visitTypeInsn(Opcodes.CHECKCAST, owner);
            }
        }
        for (Class<?> parameter : method.getParameterTypes()) {
            if (parameter == long.class) {
                push(arguments.next());
            } else if (parameter.isPrimitive()) {
                pushInt(arguments.next());
            } else if (parameter == PipelineState.class) {
                fields.pushState(out);
            } else {
                out.visitVarInsn(Opcodes.ALOAD, MEMORY);
            }
        }
        out.visitMethodInsn(
                isStatic ? Opcodes.INVOKESTATIC : Opcodes.INVOKEVIRTUAL,
                owner,
                method.getName(),
                Type.getMethodDescriptor(method),
                false);
        return method.getReturnType();
    }
}
