package io.reachbench.harness.sweep;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.reachbench.api.BadInputException;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.Size;
import net.jqwik.api.constraints.StringLength;

class PointsTest {
    @Example
    void listedPointsAreCrossedWithWhatIsVariedAndALaterListOfValuesWins() {
        assertThat(labels(List.of("c=9", "c=1, 2"), List.of("a=1 b=2", "a=2")))
                .containsExactly("a=1 c=1", "a=1 c=2", "a=2 c=1", "a=2 c=2");
    }

    @Example
    void pointsThatTheirFirstPropertyDoesNotTellApartGoByLabelOrText() {
        assertThat(labels(List.of(), List.of("a=1 b=1", "a=1 b=2", "b=3 label=third")))
                .containsExactly("a=1 b=1", "a=1 b=2", "third");
    }

    @Example
    void aHugeCrossIsRefusedWithoutBeingBuilt() {
        String values = IntStream.range(0, 1000).mapToObj(Integer::toString).collect(Collectors.joining(","));
        assertThatThrownBy(() -> labels(List.of("a=" + values, "b=" + values, "c=" + values), List.of()))
                .hasMessageContaining("at most 1000 points");
    }

    @Property(seed = "5", tries = 2000)
    void anyTextIsRefusedOrGivesDistinctPointsWithTheSameNames(
            @ForAll @Size(max = 2) List<@StringLength(max = 6) @Chars({'a', 'b', '=', ',', ' '}) String> varied,
            @ForAll @Size(max = 2) List<@StringLength(max = 7) @Chars({'a', 'b', '=', ' '}) String> listed) {
        try {
            List<Points.Choice> choices = Points.read(varied, listed);
            assertThat(choices).extracting(Points.Choice::point).doesNotHaveDuplicates();
            assertThat(choices.stream()
                            .map(choice -> choice.point().values().keySet())
                            .distinct())
                    .hasSize(1);
        } catch (BadInputException e) {
            assertThat(e).hasMessageMatching(".*(--vary|--point|two points|both varied).*");
        }
    }

    private static List<String> labels(List<String> varied, List<String> listed) {
        return Points.read(varied, listed).stream()
                .map(choice -> choice.point().label())
                .toList();
    }
}
