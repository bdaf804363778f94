package io.reachbench.controller;

import static io.reachbench.controller.ControllerFixture.key;
import static org.assertj.core.api.Assertions.assertThat;

import io.reachbench.api.CachePolicy;
import io.reachbench.controller.policy.AdaptivePolicy;
import io.reachbench.controller.policy.HistoryPolicy;
import io.reachbench.controller.policy.PaperPolicy;
import io.reachbench.protocol.Blob;
import java.util.Arrays;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class AdmissionPolicyTest {
    /** A full cache of keys a, b, c..., whose slots the controller has sampled. */
    private static ControllerFixture sampled(long seed, int... frequencies) {
        return sampled(seed, new AdaptivePolicy(), frequencies);
    }

    private static ControllerFixture sampled(long seed, CachePolicy policy, int... frequencies) {
        ControllerFixture rack = new ControllerFixture(seed, frequencies.length, policy);
        rack.fill(IntStream.range(0, frequencies.length)
                .mapToObj(i -> Character.toString('a' + i))
                .toArray(String[]::new));
        for (int i = 0; i < frequencies.length; i++) {
            rack.frequencies.put(ControllerFixture.FIRST_SLOT + i, frequencies[i]);
        }
        for (int i = 0; i < 30; i++) {
            rack.admission.report(key("cold" + i), 1);
        }
        rack.run();
        return rack;
    }

    private static void report(ControllerFixture rack, String key, int frequency) {
        rack.admission.report(key(key), frequency);
        rack.run();
    }

    @Test
    void aFreeSlotGoesToAnyReportedKeyOnce() {
        ControllerFixture rack = new ControllerFixture(1, 2);
        report(rack, "a", 1);
        report(rack, "a", 1);
        assertThat(rack.cachedKeys()).containsExactly("a");
    }

    @Property(seed = "1", tries = 25)
    void aKeyReplacesTheColdestOnlyIfItIsClearlyHotter(@ForAll long seed) {
        ControllerFixture rack = sampled(seed, 100, 16, 50);
        // 16, plus 2, plus 2.5 times the square root of 16.
        report(rack, "new", 27);
        assertThat(rack.cachedKeys()).containsExactly("a", "b", "c");
        assertThat(rack.reportThreshold).isEqualTo(28);
        report(rack, "new", 28);
        assertThat(rack.cachedKeys()).containsExactly("a", "new", "c");
    }

    @Property(seed = "1", tries = 25)
    void competingReportsNeverEvictTheSameKeyTwice(@ForAll long seed) {
        ControllerFixture rack = sampled(seed, 1, 2, 3);
        for (int i = 0; i < 20; i++) {
            rack.admission.report(key("hot" + i), 200);
        }
        rack.run();
        assertThat(rack.applied).doesNotHaveDuplicates();
        assertThat(rack.cache.changing()).isZero();
        assertThat(rack.cache.keys()).map(Blob::toString).containsExactlyInAnyOrderElementsOf(rack.cachedKeys());
        assertThat(rack.cachedKeys()).allMatch(key -> key.startsWith("hot"));
    }

    @Test
    void thePapersPolicyAdmitsEveryReportedKey() {
        ControllerFixture rack = sampled(1, new PaperPolicy(), 200);
        report(rack, "new", 1);
        assertThat(rack.cachedKeys()).containsExactly("new");
    }

    @Test
    void theHistoryPolicyFindsTheOneColdSlotAndOutlastsOneLowReading() {
        int[] counts = new int[26];
        Arrays.fill(counts, 100);
        counts[20] = 9;
        ControllerFixture rack = sampled(1, new HistoryPolicy(), counts);
        rack.frequencies.put(ControllerFixture.FIRST_SLOT + 3, 0);

        // 9, plus 3, plus its square root. One reading takes the other key's score from 100 only to 25.
        report(rack, "new", 15);

        assertThat(rack.cachedKeys().get(20)).isEqualTo("new");
        assertThat(rack.cachedKeys().get(3)).isEqualTo("d");
    }

    @Test
    void theThresholdStaysWhereTheSwitchCanStillReport() {
        ControllerFixture rack = sampled(1, 250);
        report(rack, "new", 1);
        assertThat(rack.reportThreshold).isEqualTo(192);
    }

    @Test
    void aFreezeDelaysAReportThatIsAlreadyBeingSampled() {
        ControllerFixture rack = sampled(1, 1);
        rack.admission.report(key("new"), 100);
        rack.admission.advance();
        rack.cache.freeze(true);
        rack.run();
        assertThat(rack.steps).isEmpty();
        rack.cache.freeze(false);
        rack.run();
        assertThat(rack.cachedKeys()).containsExactly("new");
    }

    @Test
    void queuedReportsAndChangesInProgressAreBounded() {
        ControllerFixture rack = new ControllerFixture(1, 10_000);
        for (int i = 0; i < 8200; i++) {
            rack.admission.report(key("key" + i), 1);
        }
        rack.admission.report(key("key0"), 2);
        assertThat(rack.counters.reportsDropped.get()).isEqualTo(8);
        rack.admission.advance();
        assertThat(rack.cache.changing()).isEqualTo(128);
    }
}
