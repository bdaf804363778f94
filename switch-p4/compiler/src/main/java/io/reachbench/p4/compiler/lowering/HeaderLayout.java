package io.reachbench.p4.compiler.lowering;

import io.reachbench.p4.compiler.ir.IrTree;
import io.reachbench.p4.compiler.ir.Layout;
import io.reachbench.p4.compiler.types.Type;
import io.reachbench.p4.compiler.types.Value;
import io.reachbench.p4.compiler.types.Value.Place;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Lays out the packet buffer before the frame: zeros as long as the longest header, and then a home for each. */
final class HeaderLayout {
    private final List<Layout.Header> headers = new ArrayList<>();
    private int frameStart;

    /** Allocates each header's offset word. */
    HeaderLayout(IrBuilder code, Place all) {
        List<Place> found = fixedHeaders(all).toList();
        frameStart = found.stream()
                .mapToInt(header -> PacketLowering.fixedWidth(header.type()) / 8)
                .max()
                .orElse(0);
        for (Place header : found) {
            List<Layout.Field> fields = new ArrayList<>();
            int bits = 0;
            for (Value field : PacketLowering.leaves(header)) {
                fields.add(new Layout.Field(
                        IrTree.fixed(((Place) field).address()),
                        bits,
                        field.type().width()));
                bits += field.type().width();
            }
            headers.add(new Layout.Header(
                    header.type().toString(),
                    IrTree.fixed(header.address()),
                    header.type().words(),
                    fields,
                    bits / 8,
                    code.allocate(1),
                    frameStart));
            frameStart += bits / 8;
        }
    }

    private static Stream<Place> fixedHeaders(Place place) {
        if (!place.type().is(Type.Struct.Kind.HEADER)) {
            return place.type() instanceof Type.Stack
                    ? Stream.of()
                    : place.parts().stream().flatMap(HeaderLayout::fixedHeaders);
        }
        int width = PacketLowering.fixedWidth(place.type());
        boolean fixed = PacketLowering.leaves(place).stream()
                .allMatch(field -> field.type().isScalar());
        return fixed && width > 0 && width % 8 == 0 ? Stream.of(place) : Stream.of();
    }

    List<Layout.Header> headers() {
        return headers;
    }

    int frameStart() {
        return frameStart;
    }
}
