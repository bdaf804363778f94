package io.reachbench.net;

import io.netty.util.internal.logging.InternalLoggerFactory;
import io.netty.util.internal.logging.JdkLoggerFactory;

/** What must be set before Netty is first used. */
public final class NettyDefaults {
    private NettyDefaults() {}

    /** Left alone, Netty searches for a logging library and for a MAC address, and both searches can print warnings. */
    public static void apply() {
        InternalLoggerFactory.setDefaultFactory(JdkLoggerFactory.INSTANCE);
        System.getProperties().putIfAbsent("io.netty.machineId", "02:00:00:00:00:01");
    }
}
