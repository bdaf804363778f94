package io.reachbench.p4.compiler.codegen;

import static io.reachbench.p4.compiler.syntax.Diagnostics.tooLarge;

import io.reachbench.p4.compiler.ir.Ir;
import io.reachbench.p4.compiler.ir.Ir.Stmt;
import io.reachbench.p4.compiler.ir.IrTree;
import io.reachbench.p4.compiler.ir.Stage;
import io.reachbench.p4.compiler.lowering.LoweredProgram;
import io.reachbench.p4.compiler.optimizer.ArrivalPath;
import io.reachbench.p4.compiler.optimizer.InPlaceHeaders;
import io.reachbench.p4.compiler.optimizer.LocalWords;
import io.reachbench.p4.runtime.Stages;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.antlr.v4.runtime.ParserRuleContext;
import org.objectweb.asm.ClassTooLargeException;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodTooLargeException;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** Writes and loads the subclass of {@link Stages} for a program. */
public final class BytecodeGenerator {
    /** HotSpot never compiles a method of 8,000 bytes. */
    private static final int MAX_METHOD_BYTES = 7990;

    private static final int FIRST_MAX_WEIGHT = 6000;
    private static final int LAST_MAX_WEIGHT = 200;
    private static final String ARRIVE = "arrive";

    private final LoweredProgram program;
    private final Variant variant;
    private final BoundFields fields;
    private final LocalWords locals;
    private final Map<String, List<Stmt>> entries = new LinkedHashMap<>();

    public enum Variant {
        PLAIN,
        /** Reaches registers through the state, which may watch them or hold them in its own way. */
        WATCHABLE,
        /** Makes the trace calls too. The program must not be optimized. */
        TRACED
    }

    private BytecodeGenerator(LoweredProgram program, Variant variant) {
        this.program = program;
        this.variant = variant;
        fields = new BoundFields(program.descriptor());
        Map<Stage, List<Stmt>> stages = new EnumMap<>(program.stages());
        stages.replaceAll((stage, body) -> withoutMarks(body));
        BitSet buffered = new BitSet();
        if (program.optimized()) {
            InPlaceHeaders headers = new InPlaceHeaders(program.layout(), stages);
            stages.replaceAll(headers::rewrite);
            buffered = headers.bufferedWords();
        }
        locals = new LocalWords(
                program.descriptor().headersEnd(), program.layout().indexed(), buffered);
        entries.put(
                ARRIVE, program.optimized() ? ArrivalPath.throughDeparser(stages) : ArrivalPath.throughIngress(stages));
        stages.forEach((stage, body) -> entries.put(stage.name().toLowerCase(Locale.ROOT), body));
    }

    public static Stages.Code load(ParserRuleContext source, LoweredProgram program, Variant variant) {
        try {
            return Stages.load(new BytecodeGenerator(program, variant).write());
        } catch (ClassTooLargeException | MethodTooLargeException e) {
            throw tooLarge(source, "constants, or bytes of a method, in the generated class", 0xffff);
        }
    }

    private byte[] write() {
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_FRAMES);
        writer.visit(
                Opcodes.V17,
                Opcodes.ACC_PUBLIC | Opcodes.ACC_FINAL,
                BoundFields.CLASS,
                null,
                Type.getInternalName(Stages.class),
                null);
        entries.forEach((entry, code) -> methods(entry, code).forEach((name, body) -> write(writer, name, body)));
        fields.write(writer);
        return writer.toByteArray();
    }

    /** Splits an entry point no further than HotSpot needs, because words that methods share stay in memory. */
    private Map<String, List<Stmt>> methods(String entry, List<Stmt> code) {
        for (int maxWeight = FIRST_MAX_WEIGHT; ; maxWeight = maxWeight * 2 / 3) {
            Map<String, List<Stmt>> split = MethodSplitter.split(entry, code, maxWeight);
            Map<String, List<Stmt>> methods =
                    program.optimized() ? locals.rewrite(entry, split, entry.equals(ARRIVE)) : split;
            if (maxWeight <= LAST_MAX_WEIGHT
                    || methods.values().stream().allMatch(body -> bytes(body) <= MAX_METHOD_BYTES)) {
                return methods;
            }
        }
    }

    private int bytes(List<Stmt> body) {
        MethodVisitor trial = new ClassWriter(0).visitMethod(0, "trial", "()V", null, null);
        return new MethodWriter(trial, fields, variant != Variant.PLAIN).write(body);
    }

    /** A method that is no entry point returns the label that it leaves, or zero. */
    private void write(ClassWriter writer, String name, List<Stmt> body) {
        boolean entry = entries.containsKey(name);
        MethodVisitor method =
                writer.visitMethod(entry ? 0 : Opcodes.ACC_PRIVATE, name, entry ? "()V" : "()I", null, null);
        new MethodWriter(method, fields, variant != Variant.PLAIN).write(body);
        if (!entry) {
            method.visitInsn(Opcodes.ICONST_0);
        }
        method.visitInsn(entry ? Opcodes.RETURN : Opcodes.IRETURN);
        method.visitMaxs(0, 0);
    }

    /** Removes the marks, and the trace calls unless they are wanted, so that neither costs anything at run time. */
    private List<Stmt> withoutMarks(List<Stmt> body) {
        List<Stmt> kept = new ArrayList<>();
        for (Stmt original : body) {
            Stmt statement = IrTree.mapBodies(original, this::withoutMarks);
            boolean empty = statement instanceof Ir.If branch
                    && branch.yes().isEmpty()
                    && branch.no().isEmpty();
            if (statement instanceof Ir.Trace trace) {
                if (variant == Variant.TRACED) {
                    kept.add(new Ir.Run(trace.call()));
                }
            } else if (statement instanceof Ir.Transfer transfer && !program.optimized()) {
                kept.addAll(transfer.body());
            } else if (!(empty || statement instanceof Ir.RegisterMark || statement instanceof Ir.BranchMark)) {
                kept.add(statement);
            }
        }
        return kept;
    }
}
