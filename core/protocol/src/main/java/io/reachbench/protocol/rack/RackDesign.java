package io.reachbench.protocol.rack;

import io.reachbench.api.BadInputException;
import io.reachbench.api.Design;
import io.reachbench.text.PluginCalls;

/** A design, and what every role needs to know of it without calling it. */
public record RackDesign(Design plugin, String name, int headerBytes, Design.Values values) {
    /** Adds nothing to the rack's protocol. */
    public static final RackDesign PLAIN = of(new Design() {
        @Override
        public String name() {
            return "plain";
        }

        @Override
        public String summary() {
            return "No header and no hooks.";
        }
    });

    public RackDesign {
        if (headerBytes < 0 || headerBytes > Packet.MAX_DESIGN_BYTES || headerBytes % 8 != 0) {
            throw new BadInputException("the design " + name + " has a header of " + headerBytes
                    + " bytes: expected a multiple of 8, up to " + Packet.MAX_DESIGN_BYTES);
        }
    }

    /** Throws {@link BadInputException} if the design cannot describe itself. */
    public static RackDesign of(Design design) {
        PluginCalls calls = new PluginCalls("the design " + design.getClass().getName());
        return new RackDesign(
                design,
                PluginCalls.requirePlainName(calls.beforeRun(design::name), calls.plugin()),
                calls.beforeRun(design::headerBytes),
                calls.beforeRun(design::values));
    }

    public PluginCalls calls() {
        return new PluginCalls("the design " + name);
    }

    public Packet newPacket() {
        return new Packet(headerBytes);
    }
}
