package io.reachbench.p4.compiler.codegen;

import static io.reachbench.p4.compiler.syntax.Diagnostics.tooLarge;
import static java.util.Objects.requireNonNull;

import io.reachbench.p4.compiler.ir.Ir;
import io.reachbench.p4.compiler.ir.Ir.Expr;
import io.reachbench.p4.compiler.ir.Ir.Op;
import io.reachbench.p4.compiler.ir.Ir.Stmt;
import io.reachbench.p4.compiler.syntax.P4Parser.ProgramContext;
import io.reachbench.p4.runtime.Arithmetic;
import io.reachbench.p4.runtime.CoveragePipelineState;
import io.reachbench.p4.runtime.Hashes;
import io.reachbench.p4.runtime.PipelineState;
import io.reachbench.p4.runtime.Stages;
import io.reachbench.p4.runtime.TracingPipelineState;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.objectweb.asm.ClassTooLargeException;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** Writes and loads the class that implements {@link Stages}. An instance writes one static method of it. */
public final class BytecodeGenerator {
    /** A hidden class must be in the package of the class that defines it. */
    private static final String CLASS = BytecodeGenerator.class.getPackageName().replace('.', '/') + "/CompiledStages";

    private static final String PARAMETERS = "(" + PipelineState.class.descriptorString() + "[J)";
    private static final int STATE = 0;
    private static final int MEMORY = 1;
    private static final int LEFT_LABEL = 2;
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
    private final Map<Integer, Label> blockEnds = new HashMap<>();

    private BytecodeGenerator(MethodVisitor out) {
        this.out = out;
    }

    /** Takes the body of each method of {@link Stages}, by name. The class is hidden, so it can be unloaded. */
    public static Stages load(ProgramContext program, Map<String, List<Stmt>> stages, boolean traced) {
        try {
            Class<?> loaded = MethodHandles.lookup()
                    .defineHiddenClass(write(stages, traced), true)
                    .lookupClass();
            return (Stages) loaded.getConstructor().newInstance();
        } catch (ClassTooLargeException e) {
            throw tooLarge(program, "constants in the generated class", 0xffff);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("cannot load the generated class", e);
        }
    }

    private static byte[] write(Map<String, List<Stmt>> stages, boolean traced) {
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_FRAMES);
        writer.visit(
                Opcodes.V17, Opcodes.ACC_PUBLIC | Opcodes.ACC_FINAL, CLASS, null, "java/lang/Object", new String[] {
                    Type.getInternalName(Stages.class)
                });
        MethodVisitor constructor = writer.visitMethod(Opcodes.ACC_PUBLIC, "<init>", "()V", null, null);
        constructor.visitVarInsn(Opcodes.ALOAD, 0);
        constructor.visitMethodInsn(Opcodes.INVOKESPECIAL, "java/lang/Object", "<init>", "()V", false);
        finish(constructor, Opcodes.RETURN);

        MethodSplitter splitter = new MethodSplitter();
        stages.forEach((name, body) -> {
            MethodVisitor entry = writer.visitMethod(Opcodes.ACC_PUBLIC, name, PARAMETERS + "V", null, null);
            entry.visitVarInsn(Opcodes.ALOAD, 1 + STATE);
            entry.visitVarInsn(Opcodes.ALOAD, 1 + MEMORY);
            String method = splitter.add(name, withoutMarks(body, traced));
            entry.visitMethodInsn(Opcodes.INVOKESTATIC, CLASS, method, PARAMETERS + "I", false);
            finish(entry, Opcodes.RETURN);
        });
        splitter.methods().forEach((name, body) -> {
            MethodVisitor method = writer.visitMethod(Opcodes.ACC_STATIC, name, PARAMETERS + "I", null, null);
            new BytecodeGenerator(method).statements(body);
            method.visitInsn(Opcodes.ICONST_0);
            finish(method, Opcodes.IRETURN);
        });
        return writer.toByteArray();
    }

    /** Removes the marks, and the trace calls unless they are wanted, so that neither costs anything at run time. */
    private static List<Stmt> withoutMarks(List<Stmt> body, boolean traced) {
        List<Stmt> kept = new ArrayList<>();
        for (Stmt original : body) {
            Stmt statement = Ir.mapBodies(original, nested -> withoutMarks(nested, traced));
            boolean empty = statement instanceof Ir.If branch
                    && branch.yes().isEmpty()
                    && branch.no().isEmpty();
            if (statement instanceof Ir.Trace trace) {
                if (traced) {
                    kept.add(new Ir.Run(trace.call()));
                }
            } else if (!(empty || statement instanceof Ir.RegisterMark || statement instanceof Ir.BranchMark)) {
                kept.add(statement);
            }
        }
        return kept;
    }

    private static void finish(MethodVisitor method, int returnOpcode) {
        method.visitInsn(returnOpcode);
        method.visitMaxs(0, 0);
    }

    private void statements(List<Stmt> body) {
        for (Stmt statement : body) {
            statement(statement);
        }
    }

    private void statement(Stmt statement) {
        if (statement instanceof Ir.Store store) {
            out.visitVarInsn(Opcodes.ALOAD, MEMORY);
            pushInt(store.address());
            push(store.value());
            out.visitInsn(Opcodes.LASTORE);
        } else if (statement instanceof Ir.Run run) {
            call(run.call());
        } else if (statement instanceof Ir.If branch) {
            either(branch.condition(), () -> statements(branch.yes()), () -> statements(branch.no()));
        } else if (statement instanceof Ir.Block block) {
            Label start = new Label();
            Label end = new Label();
            blockEnds.put(block.label(), end);
            out.visitLabel(start);
            statements(block.body());
            if (block.repeats()) {
                out.visitJumpInsn(Opcodes.GOTO, start);
            }
            out.visitLabel(end);
        } else if (statement instanceof Ir.Leave leave) {
            leave(leave.label());
        } else if (statement instanceof Ir.Outlined outlined) {
            out.visitVarInsn(Opcodes.ALOAD, STATE);
            out.visitVarInsn(Opcodes.ALOAD, MEMORY);
            out.visitMethodInsn(Opcodes.INVOKESTATIC, CLASS, outlined.method(), PARAMETERS + "I", false);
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

    private void either(Expr condition, Runnable yes, Runnable no) {
        Label otherwise = new Label();
        Label end = new Label();
        jump(condition, false, otherwise);
        yes.run();
        out.visitJumpInsn(Opcodes.GOTO, end);
        out.visitLabel(otherwise);
        no.run();
        out.visitLabel(end);
    }

    /** Jumps if the condition's truth is {@code when}. */
    private void jump(Expr condition, boolean when, Label target) {
        if (!(condition instanceof Ir.Binary test) || !isComparison(test)) {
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

    private static boolean isComparison(Ir.Binary binary) {
        return binary.op() == Op.EQUAL || binary.op() == Op.LESS;
    }

    private void push(Expr expr) {
        if (expr instanceof Ir.Const constant) {
            if (constant.value() == (short) constant.value()) {
                pushInt(constant);
                out.visitInsn(Opcodes.I2L);
            } else {
                out.visitLdcInsn(constant.value());
            }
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
        if (!(expr instanceof Ir.Const constant)) {
            push(expr);
            out.visitInsn(Opcodes.L2I);
            return;
        }
        int value = (int) constant.value();
        out.visitIntInsn(Opcodes.SIPUSH, (short) value);
        if (value != (short) value) {
            out.visitIntInsn(Opcodes.SIPUSH, (value - (short) value) >> 16);
            out.visitIntInsn(Opcodes.BIPUSH, 16);
            out.visitInsn(Opcodes.ISHL);
            out.visitInsn(Opcodes.IADD);
        }
    }

    /** Returns the type that the call leaves on the stack. The state and the memory are passed without being named. */
    private Class<?> call(Ir.Call call) {
        Method method = requireNonNull(RUNTIME.get(call.method()), call.method());
        String owner = Type.getInternalName(method.getDeclaringClass());
        boolean isStatic = Modifier.isStatic(method.getModifiers());
        if (!isStatic) {
            out.visitVarInsn(Opcodes.ALOAD, STATE);
            if (method.getDeclaringClass() != PipelineState.class) {
                out.visitTypeInsn(Opcodes.CHECKCAST, owner);
            }
        }
        Iterator<Expr> arguments = call.arguments().iterator();
        for (Class<?> parameter : method.getParameterTypes()) {
            if (parameter == long.class) {
                push(arguments.next());
            } else if (parameter.isPrimitive()) {
                pushInt(arguments.next());
            } else {
                out.visitVarInsn(Opcodes.ALOAD, parameter == PipelineState.class ? STATE : MEMORY);
            }
        }
        int opcode = isStatic ? Opcodes.INVOKESTATIC : Opcodes.INVOKEVIRTUAL;
        out.visitMethodInsn(opcode, owner, method.getName(), Type.getMethodDescriptor(method), false);
        return method.getReturnType();
    }
}
