package io.reachbench.p4.compiler;

import io.reachbench.p4.compiler.codegen.BytecodeGenerator;
import io.reachbench.p4.compiler.codegen.BytecodeGenerator.Variant;
import io.reachbench.p4.compiler.ir.Branch;
import io.reachbench.p4.compiler.ir.Ir;
import io.reachbench.p4.compiler.ir.Ir.Stmt;
import io.reachbench.p4.compiler.ir.IrTree;
import io.reachbench.p4.compiler.lowering.LoweredProgram;
import io.reachbench.p4.compiler.syntax.P4Parser.ProgramContext;
import io.reachbench.p4.runtime.Pipeline;
import io.reachbench.p4.runtime.Program;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;

/** A program whose pipelines, on any threads, together record which of its branches they have taken. */
public final class CoveredProgram implements Program {
    private final Map<Branch, Integer> numbers = new HashMap<>();
    private final boolean[] reached;
    private final Program program;

    CoveredProgram(ProgramContext source, LoweredProgram lowered) {
        LoweredProgram recording = lowered.mapStages(this::instrument);
        reached = new boolean[numbers.size()];
        program = lowered.descriptor().covered(BytecodeGenerator.load(source, recording, Variant.WATCHABLE), reached);
    }

    @Override
    public Pipeline instantiate(RandomGenerator random) {
        return program.instantiate(random);
    }

    /** Leaves out what the compiler removed because a constant rules it out. */
    public Set<Branch> branches() {
        return Set.copyOf(numbers.keySet());
    }

    /** Call it once the threads that ran the pipelines have been joined. */
    public Set<Branch> reached() {
        return numbers.entrySet().stream()
                .filter(branch -> reached[branch.getValue()])
                .map(Map.Entry::getKey)
                .collect(Collectors.toSet());
    }

    private List<Stmt> instrument(List<Stmt> body) {
        List<Stmt> result = new ArrayList<>();
        for (Stmt statement : body) {
            if (statement instanceof Ir.BranchMark mark) {
                int number = numbers.computeIfAbsent(mark.branch(), unused -> numbers.size());
                result.add(Ir.run("reach", Ir.of(number), mark.taken()));
            } else {
                result.add(IrTree.mapBodies(statement, this::instrument));
            }
        }
        return result;
    }
}
