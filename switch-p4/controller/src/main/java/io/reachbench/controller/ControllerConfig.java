package io.reachbench.controller;

import io.reachbench.api.CachePolicy;
import io.reachbench.protocol.Blob;
import io.reachbench.protocol.rack.RackDesign;
import java.time.Duration;
import java.util.List;

/**
 * What a controller needs to know about its rack.
 *
 * @param policy decides which keys keep the slots
 * @param slots how many of the switch's it uses; 0 if its program has no cache
 * @param inlineWidth the bytes of a slot's value
 * @param lanes how many the switch has
 * @param admission whether the switch reports hot keys
 * @param preload the keys to start with
 * @param preloadFrequency how hot those count as, until the switch has measured them
 * @param cappedTimeout if the servers have a rate cap, how long a request may spend in their queues; otherwise zero
 * @param outlivedByClients whether clients of an earlier controller may still be running
 */
public record ControllerConfig(
        RackDesign design,
        CachePolicy policy,
        int slots,
        int inlineWidth,
        int lanes,
        boolean admission,
        List<Blob> preload,
        int preloadFrequency,
        Duration cappedTimeout,
        boolean outlivedByClients,
        InitialNumbers initialNumbers) {
    /** A copy that uses fewer slots and other initial numbers. */
    public ControllerConfig withSlotsAndNumbers(int slotsInUse, InitialNumbers first) {
        return new ControllerConfig(
                design,
                policy,
                slotsInUse,
                inlineWidth,
                lanes,
                admission,
                preload,
                preloadFrequency,
                cappedTimeout,
                outlivedByClients,
                first);
    }
}
