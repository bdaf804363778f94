package io.reachbench.p4.compiler.lowering;

import static io.reachbench.p4.compiler.syntax.Diagnostics.invalid;
import static io.reachbench.p4.compiler.syntax.Diagnostics.unsupported;

import io.reachbench.p4.compiler.ir.Ir;
import io.reachbench.p4.compiler.ir.Ir.Stmt;
import io.reachbench.p4.compiler.ir.Layout;
import io.reachbench.p4.compiler.ir.Stage;
import io.reachbench.p4.compiler.lowering.ArgumentPassing.Argument;
import io.reachbench.p4.compiler.syntax.P4Parser.InstanceDeclarationContext;
import io.reachbench.p4.compiler.syntax.P4Parser.ProgramContext;
import io.reachbench.p4.compiler.types.Symbol.BlockType;
import io.reachbench.p4.compiler.types.Symbol.Parameter;
import io.reachbench.p4.compiler.types.Symbol.TypeName;
import io.reachbench.p4.compiler.types.Type;
import io.reachbench.p4.compiler.types.Type.Field;
import io.reachbench.p4.compiler.types.Type.Opaque;
import io.reachbench.p4.compiler.types.Type.Struct;
import io.reachbench.p4.compiler.types.Value;
import io.reachbench.p4.compiler.types.Value.BlockInstance;
import io.reachbench.p4.compiler.types.Value.Group;
import io.reachbench.p4.compiler.types.Value.Place;
import io.reachbench.p4.runtime.Intrinsic;
import io.reachbench.p4.runtime.ProgramDescriptor;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Wires the six blocks of {@code V1Switch} to the packet's headers and metadata, and builds the program. */
final class V1SwitchLowering {
    static final String STANDARD_METADATA = "standard_metadata_t";

    private static final Type PACKAGE = new Opaque("V1Switch");

    private V1SwitchLowering() {}

    /** A package's value is the group of its blocks. */
    static Value instantiate(LoweringContext c, InstanceDeclarationContext node, BlockType type) {
        if (!type.name().equals("V1Switch") || !ExternLowering.isBuiltIn(type.declaration())) {
            throw unsupported(node, "the package " + type.name() + "; only v1model's V1Switch is implemented");
        }
        List<Parameter> parameters = ArgumentPassing.parameters(
                c.in(type.scope()), type.declaration().parameters(0));
        return new Group(PACKAGE, ArgumentPassing.values(c, node, parameters, node.arguments()));
    }

    static LoweredProgram build(LoweringContext c, ProgramContext program) {
        if (!(c.scope().find("main", true) instanceof Group main)
                || !main.type().equals(PACKAGE)) {
            throw invalid(program.EOF().getSymbol(), "the program has no V1Switch named main");
        }
        IrBuilder code = c.code();
        List<BlockInstance> blocks =
                main.members().stream().map(BlockInstance.class::cast).toList();
        List<Parameter> parser = CallInliner.parameters(c, blocks.get(0));
        if (parser.size() != 4
                || parser.get(1).type().depth() == 0
                || !parser.get(2).type().is(Struct.Kind.STRUCT)) {
            throw invalid(
                    blocks.get(0).block().declaration(),
                    "V1Switch's parser takes a packet_in, a struct of headers, a struct of metadata and "
                            + STANDARD_METADATA);
        }
        code.release(0);
        Place standard = code.variable(((TypeName) c.scope().resolve(program, STANDARD_METADATA, true)).type());
        code.allocate(Intrinsic.WORDS - Intrinsic.STANDARD_METADATA_WORDS);
        Place metadata = code.variable(parser.get(2).type());
        int metadataEnd = code.nextAddress();
        Place headers = code.variable(parser.get(1).type());
        HeaderLayout layout = new HeaderLayout(code, headers);
        int headersEnd = code.nextAddress();
        int spare = code.allocate(Layout.SPARE_WORDS);
        ProgramObjects objects = c.objects();
        objects.metadataEnd = metadataEnd;
        collectFieldLists((Struct) metadata.type(), Intrinsic.WORDS, objects.fieldLists);

        Map<Stage, List<Stmt>> stages = new EnumMap<>(Stage.class);
        stages.put(
                Stage.PARSE,
                block(
                        c,
                        blocks.get(0),
                        "none out inout inout",
                        PacketLowering.instance(c, program, "packet_in"),
                        headers,
                        metadata,
                        standard));
        stages.put(
                Stage.INGRESS,
                joined(
                        block(c, blocks.get(1), "inout inout", headers, metadata),
                        block(c, blocks.get(2), "inout inout inout", headers, metadata, standard)));
        stages.put(Stage.EGRESS, block(c, blocks.get(3), "inout inout inout", headers, metadata, standard));
        List<Stmt> checksums = block(c, blocks.get(4), "inout inout", headers, metadata);
        objects.deparsing = true;
        stages.put(
                Stage.DEPARSE,
                joined(
                        checksums,
                        block(
                                c,
                                blocks.get(5),
                                "none in",
                                PacketLowering.instance(c, program, "packet_out"),
                                headers)));
        objects.deparsing = false;
        stages.replaceAll((stage, body) -> joined(code.capture(() -> prepare(c, stage, layout.frameStart())), body));

        ProgramDescriptor descriptor = new ProgramDescriptor(
                metadataEnd,
                headersEnd,
                code.nextAddress(),
                layout.frameStart(),
                Map.copyOf(objects.fieldLists),
                List.copyOf(objects.tables),
                List.copyOf(objects.arrays),
                List.copyOf(objects.customCrcs),
                List.copyOf(objects.messages));
        LoweredProgram lowered = new LoweredProgram(
                descriptor,
                stages,
                new Layout(layout.headers(), code.indexed(), spare),
                headers.type(),
                new LinkedHashMap<>(objects.parserStates),
                Map.copyOf(objects.places),
                objects.optimized);
        DeclarationChecker.checkUnapplied(c);
        return lowered;
    }

    private static List<Stmt> joined(List<Stmt> first, List<Stmt> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }

    /** What the architecture sets at the start of a stage. */
    private static void prepare(LoweringContext c, Stage stage, int frameStart) {
        IrBuilder code = c.code();
        Ir.Expr length = Ir.op(Ir.Op.ADD, Ir.load(Intrinsic.FRAME_END), -frameStart);
        if (stage == Stage.PARSE) {
            code.store(Intrinsic.CURSOR, Ir.of(frameStart));
            code.store(Intrinsic.PACKET_LENGTH, length);
            if (c.objects().usesArrivalTime) {
                code.store(Intrinsic.INGRESS_GLOBAL_TIMESTAMP, WordOps.mask(code.save(Ir.call("micros")), 48));
            }
        } else if (stage == Stage.EGRESS) {
            code.store(Intrinsic.EGRESS_SPEC, Ir.ZERO);
            code.store(Intrinsic.PACKET_LENGTH, WordOps.mask(Ir.op(Ir.Op.ADD, length, Ir.load(Intrinsic.GROWTH)), 32));
            if (c.objects().usesQueues) {
                int words = Intrinsic.EGRESS_GLOBAL_TIMESTAMP + 1 - Intrinsic.ENQ_TIMESTAMP;
                code.run("dequeue", Ir.load(Intrinsic.EGRESS_PORT), Ir.writing(Ir.of(Intrinsic.ENQ_TIMESTAMP), words));
            }
        } else if (stage == Stage.DEPARSE && !c.objects().optimized) {
            code.store(Intrinsic.UNCOPIED, Ir.load(Intrinsic.CURSOR));
        }
    }

    private static List<Stmt> block(LoweringContext c, BlockInstance block, String directions, Value... values) {
        List<Parameter> parameters = CallInliner.parameters(c, block);
        List<String> expected = List.of(directions.split(" ", -1));
        if (parameters.size() != values.length) {
            throw invalid(
                    block.block().declaration(),
                    "V1Switch passes " + values.length + " arguments to "
                            + block.block().name());
        }
        List<Argument> arguments = new ArrayList<>();
        for (int i = 0; i < values.length; i++) {
            Parameter parameter = parameters.get(i);
            if (!parameter.type().equals(values[i].type())
                    || !parameter.direction().name().equalsIgnoreCase(expected.get(i))) {
                throw invalid(
                        parameter.name(),
                        "V1Switch needs this parameter to be " + (expected.get(i) + " ").replace("none ", "")
                                + values[i].type());
            }
            arguments.add(new Argument(parameter, values[i]));
        }
        IrBuilder code = c.code();
        int exit = code.label();
        return code.capture(() -> code.block(exit, () -> CallInliner.apply(c.exitingTo(exit), block, arguments)));
    }

    private static void collectFieldLists(Struct struct, int address, Map<Integer, List<Integer>> lists) {
        for (Field field : struct.fields()) {
            int start = address + field.offset();
            for (int list : field.fieldLists()) {
                IntStream.range(start, start + field.type().words())
                        .forEach(lists.computeIfAbsent(list, unused -> new ArrayList<>())::add);
            }
            if (field.type() instanceof Struct inner) {
                collectFieldLists(inner, start, lists);
            }
        }
    }
}
