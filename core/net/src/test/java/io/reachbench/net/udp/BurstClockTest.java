package io.reachbench.net.udp;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;

class BurstClockTest {
    private long now = 100;

    @Test
    void aBurstCountsFromItsFirstDatagramAndWhileItIsUnderWay() {
        BurstClock bursts = new BurstClock(() -> now);
        now = 110;
        bursts.begin();
        now = 113;
        bursts.begin();
        assertThat(bursts.read()).isEqualTo(Map.of("processNanos", 3L, "waitNanos", 10L));
        now = 115;
        bursts.end();
        now = 135;
        bursts.end();
        assertThat(bursts.read()).isEqualTo(Map.of("processNanos", 5L, "waitNanos", 30L));
    }
}
