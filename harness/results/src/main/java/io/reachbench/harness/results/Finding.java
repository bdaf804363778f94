package io.reachbench.harness.results;

import java.util.List;
import java.util.stream.Stream;

/**
 * One thing that held a run back. A run's diagnosis is the finding that limited it.
 *
 * @param alarm whether it should be put right before the run is quoted. Otherwise it is just where a sound run ends
 * @param also the run's further alarms, the gravest first
 */
public record Finding(
        @Required Cause cause,
        boolean alarm,
        boolean harnessLimited,
        String summary,
        List<String> evidence,
        String remedy,
        List<Finding> also) {

    public Finding with(List<Finding> others) {
        return new Finding(cause, alarm, harnessLimited, summary, evidence, remedy, others);
    }

    /** Its own cause, and then the others'. */
    public List<Cause> causes() {
        return Stream.concat(Stream.of(this), also.stream()).map(Finding::cause).toList();
    }
}
