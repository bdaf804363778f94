package io.reachbench.bindings.rack;

/** The write-back cache: {@code farreach.p4}. */
public final class FarReach extends RackBinding {
    public FarReach() {
        super("farreach", "A P4 switch that answers reads of hot keys and absorbs their writes.", SwitchSettings.CACHE);
    }
}
