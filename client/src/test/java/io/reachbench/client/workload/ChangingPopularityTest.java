package io.reachbench.client.workload;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.reachbench.api.BadInputException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ChangingPopularityTest {
    /** So steep that, with the seed of {@link Script}, a short run chooses only rank 0. */
    private static final String STEEP =
            "recordcount=1000 insertorder=ordered requestdistribution=exactzipfian zipfian.theta=10 popularity.keys=3";

    private long now = -5;

    @Test
    void hotInAndHotOutMoveEveryKey() {
        assertThat(holders(new Ranking.Rotation(7, -2), 7, 1)).containsExactly(5L, 6L, 0L, 1L, 2L, 3L, 4L);
        assertThat(holders(new Ranking.Rotation(7, 2), 7, 4)).containsExactly(1L, 2L, 3L, 4L, 5L, 6L, 0L);
    }

    @Test
    void aRandomChangeTradesThatManyHotKeysForColdOnesAndLosesNone() {
        Ranking ranking = new Ranking.Swaps(105, 20, 6, 1);
        List<Long> initial = LongStream.range(0, 105).boxed().toList();
        assertThat(holders(ranking, 105, 0)).isEqualTo(initial);
        for (int changes = 1; changes <= 100; changes++) {
            List<Long> hotBefore = holders(ranking, 20, changes - 1);
            List<Long> all = holders(ranking, 105, changes);
            assertThat(all).containsExactlyInAnyOrderElementsOf(initial);
            assertThat(all.subList(0, 20))
                    .filteredOn(key -> !hotBefore.contains(key))
                    .hasSize(6);
        }
    }

    @Test
    void randomChangesFollowFromTheSeedEvenInAThreadThatMissedSome() {
        Ranking everyStep = new Ranking.Swaps(1000, 50, 5, 7);
        LongStream.range(0, 9).forEach(changes -> everyStep.holder(0, changes));
        assertThat(holders(everyStep, 1000, 9))
                .isEqualTo(holders(new Ranking.Swaps(1000, 50, 5, 7), 1000, 9))
                .isNotEqualTo(holders(new Ranking.Swaps(1000, 50, 5, 8), 1000, 9));
    }

    @Test
    void aChangeComesAfterExactlyThatManyRequests() {
        Script script = new Script(Script.workload(STEEP + " popularity.change=hot-in popularity.requests=10")
                .runPhase());
        assertThat(script.countKeys(25)).isEqualTo(Map.of("user0", 10, "user997", 10, "user994", 5));
    }

    @Test
    void threadsCountRequestsTogether() {
        Workload workload = Script.workload(STEEP + " popularity.change=hot-out popularity.requests=128")
                .runPhase();
        new Script(workload).countKeys(64);
        new Script(workload).countKeys(64);
        assertThat(new Script(workload).nextKey()).isEqualTo("user3");
    }

    @Test
    void timeCountsFromTheFirstRequestOfAnyThread() {
        Workload workload =
                Script.workload(STEEP + " popularity.change=hot-out").runPhase(() -> now, 0);
        now += 60_000_000_000L;
        Script first = new Script(workload);
        assertThat(first.nextKey()).isEqualTo("user0");
        now += 9_999_999_999L;
        assertThat(first.nextKey()).isEqualTo("user0");
        now += 1;
        assertThat(first.nextKey()).isEqualTo("user3");
        assertThat(new Script(workload).nextKey()).isEqualTo("user3");
    }

    @ParameterizedTest
    @CsvSource({"zipfian,hot-in", "zipfian,hot-out", "zipfian,random", "exactzipfian,hot-in", "exactzipfian,random"})
    void theHottestKeyChangesAtAnySizeButTheDatasetKeepsTheFirst(String distribution, String pattern) {
        CoreWorkload workload = Script.workload("recordcount=1e15 popularity.requests=5000 popularity.hotset=200"
                + " requestdistribution=" + distribution + " popularity.change=" + pattern);
        Script script = new Script(workload.runPhase());
        Map<String, Integer> before = script.countKeys(5000);
        Map<String, Integer> after = script.countKeys(5000);
        String first = new String(workload.hottestKeys(1).get(0), StandardCharsets.UTF_8);
        assertThat(before.get(first)).isGreaterThan(80);
        assertThat(after.getOrDefault(first, 0)).isLessThan(10);
        assertThat(after.values()).anyMatch(count -> count > 80);
    }

    @ParameterizedTest
    @CsvSource({
        "popularity.change=hotin,hot-in",
        "popularity.change=hot-in requestdistribution=latest,needs zipfian or exactzipfian",
        "popularity.change=hot-in popularity.period=1s popularity.requests=5,not both",
        "popularity.change=hot-out popularity.keys=501,half of the 1000 records",
        "popularity.change=random popularity.hotset=2,must not exceed popularity.hotset=2"
    })
    void refusesChangesThatCannotBeMade(String properties, String message) {
        assertThatThrownBy(() -> Script.workload(STEEP + " " + properties))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(message);
    }

    private static List<Long> holders(Ranking ranking, int ranks, long changes) {
        return LongStream.range(0, ranks)
                .mapToObj(rank -> ranking.holder(rank, changes))
                .toList();
    }
}
