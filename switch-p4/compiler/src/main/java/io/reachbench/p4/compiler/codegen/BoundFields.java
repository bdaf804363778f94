package io.reachbench.p4.compiler.codegen;

import io.reachbench.p4.runtime.Index;
import io.reachbench.p4.runtime.MatchTable;
import io.reachbench.p4.runtime.PipelineState;
import io.reachbench.p4.runtime.ProgramDescriptor;
import io.reachbench.p4.runtime.Stages;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * The final fields in which the generated class keeps the parts of its pipeline's state. They are not constants, so that
 * all pipelines of a program share one class, and the JIT compiler's work on it.
 */
final class BoundFields {
    static final String PACKAGE = Stages.class.getPackageName().replace('.', '/') + "/";
    static final String CLASS = PACKAGE + "CompiledStages";

    private static final String STATE = Type.getInternalName(PipelineState.class);

    private static final List<Type> CELLS = List.of(Type.BYTE_TYPE, Type.SHORT_TYPE, Type.INT_TYPE, Type.LONG_TYPE);

    private final ProgramDescriptor descriptor;
    private final Map<String, Field> fields = new LinkedHashMap<>();

    /** {@code fromState} replaces the state on the stack with the field's value. */
    private record Field(String type, Consumer<MethodVisitor> fromState) {}

    BoundFields(ProgramDescriptor descriptor) {
        this.descriptor = descriptor;
    }

    static int bits(Type cell) {
        return 8 << CELLS.indexOf(cell);
    }

    void pushState(MethodVisitor out) {
        push(out, "state", "L" + STATE + ";", init -> {});
    }

    void pushMemory(MethodVisitor out) {
        pushMember(out, "memory", "[J");
    }

    void pushPacket(MethodVisitor out) {
        pushMember(out, "packet", "L" + PACKAGE + "BitBuffer;");
    }

    /** Pushes a register's array, and returns the type of a cell. */
    Type pushCells(MethodVisitor out, int array) {
        int bits = descriptor.arrays().get(array).storedBits();
        Type cell = CELLS.get(Integer.numberOfTrailingZeros(bits / 8));
        push(
                out,
                "cells" + array,
                "[" + cell,
                init -> element(init, bits == 64 ? "arrays" : "arrays" + bits, "[[" + cell, array));
        return cell;
    }

    /** Pushes a table's index, and returns the name of its class. */
    String pushIndex(MethodVisitor out, int table) {
        Type index = Type.getType(descriptor.tables().get(table).indexClass());
        push(out, "index" + table, index.getDescriptor(), init -> {
            element(init, "tables", MatchTable[].class.descriptorString(), table);
            init.visitFieldInsn(
                    Opcodes.GETFIELD, Type.getInternalName(MatchTable.class), "index", Index.class.descriptorString());
            init.visitTypeInsn(Opcodes.CHECKCAST, index.getInternalName());
        });
        return index.getInternalName();
    }

    void pushRows(MethodVisitor out, int table) {
        out.visitFieldInsn(Opcodes.GETFIELD, pushIndex(out, table), "rows", "[J");
    }

    private void pushMember(MethodVisitor out, String name, String type) {
        push(out, name, type, init -> init.visitFieldInsn(Opcodes.GETFIELD, STATE, name, type));
    }

    private void push(MethodVisitor out, String name, String type, Consumer<MethodVisitor> fromState) {
        fields.putIfAbsent(name, new Field(type, fromState));
        out.visitVarInsn(Opcodes.ALOAD, 0);
        out.visitFieldInsn(Opcodes.GETFIELD, CLASS, name, type);
    }

    private static void element(MethodVisitor init, String array, String type, int index) {
        init.visitFieldInsn(Opcodes.GETFIELD, STATE, array, type);
        init.visitLdcInsn(index);
        init.visitInsn(Opcodes.AALOAD);
    }

    /** Writes the fields that were used, and the constructor. */
    void write(ClassWriter writer) {
        MethodVisitor init = writer.visitMethod(Opcodes.ACC_PUBLIC, "<init>", "(L" + STATE + ";)V", null, null);
        init.visitVarInsn(Opcodes.ALOAD, 0);
        init.visitMethodInsn(Opcodes.INVOKESPECIAL, Type.getInternalName(Stages.class), "<init>", "()V", false);
        fields.forEach((name, field) -> {
            writer.visitField(Opcodes.ACC_PRIVATE | Opcodes.ACC_FINAL, name, field.type(), null, null);
            init.visitVarInsn(Opcodes.ALOAD, 0);
            init.visitVarInsn(Opcodes.ALOAD, 1);
            field.fromState().accept(init);
            init.visitFieldInsn(Opcodes.PUTFIELD, CLASS, name, field.type());
        });
        init.visitInsn(Opcodes.RETURN);
        init.visitMaxs(0, 0);
    }
}
