package io.reachbench.p4.compiler.lowering;

import io.reachbench.p4.compiler.ir.Ir.Stmt;
import io.reachbench.p4.compiler.syntax.P4Parser.ProgramContext;
import io.reachbench.p4.compiler.types.InstancePath;
import io.reachbench.p4.compiler.types.Scope;
import io.reachbench.p4.compiler.types.Type;
import io.reachbench.p4.runtime.ProgramDescriptor;
import java.util.List;
import java.util.Map;

/**
 * A checked program, ready for analysis and code generation.
 *
 * @param stages the body of each method of the runtime's {@code Stages}, by name
 */
public record LoweredProgram(ProgramDescriptor descriptor, Map<String, List<Stmt>> stages, Type headers) {
    public static LoweredProgram of(ProgramContext program) {
        LoweringContext.Body body = new LoweringContext.Body(BodyKind.TOP_LEVEL, 0, null);
        LoweringContext top = new LoweringContext(
                new IrBuilder(program), new ProgramObjects(), new Scope(null), InstancePath.TOP, 0, body);
        program.declaration().forEach(declaration -> DeclarationChecker.declare(top, declaration));
        return V1SwitchLowering.build(top, program);
    }
}
