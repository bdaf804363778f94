package io.reachbench.p4.compiler.lowering;

import static java.util.Objects.requireNonNull;

import io.reachbench.p4.compiler.ir.Ir.Stmt;
import io.reachbench.p4.compiler.ir.Layout;
import io.reachbench.p4.compiler.ir.ParserState;
import io.reachbench.p4.compiler.ir.Stage;
import io.reachbench.p4.compiler.syntax.P4Parser.ProgramContext;
import io.reachbench.p4.compiler.types.InstancePath;
import io.reachbench.p4.compiler.types.Scope;
import io.reachbench.p4.compiler.types.Type;
import io.reachbench.p4.runtime.ProgramDescriptor;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/**
 * A checked program, ready for analysis and code generation.
 *
 * @param places where each table, array and header is declared, by its kind and name, as in {@code table I.t}
 * @param optimized if not, the program keeps every value in memory and does everything through the runtime's methods
 */
public record LoweredProgram(
        ProgramDescriptor descriptor,
        Map<Stage, List<Stmt>> stages,
        Layout layout,
        Type headers,
        Map<String, ParserState> parserStates,
        Map<String, String> places,
        boolean optimized) {
    public static LoweredProgram of(ProgramContext program, boolean optimized) {
        LoweringContext.Body body = new LoweringContext.Body(BodyKind.TOP_LEVEL, 0, null);
        LoweringContext top = new LoweringContext(
                new IrBuilder(program), new ProgramObjects(optimized), new Scope(null), InstancePath.TOP, 0, body);
        program.declaration().forEach(declaration -> DeclarationChecker.declare(top, declaration));
        return V1SwitchLowering.build(top, program);
    }

    public List<Stmt> stage(Stage stage) {
        return requireNonNull(stages.get(stage));
    }

    public LoweredProgram mapStages(UnaryOperator<List<Stmt>> rewrite) {
        Map<Stage, List<Stmt>> rewritten = new EnumMap<>(stages);
        rewritten.replaceAll((stage, body) -> rewrite.apply(body));
        return new LoweredProgram(descriptor, rewritten, layout, headers, parserStates, places, optimized);
    }
}
