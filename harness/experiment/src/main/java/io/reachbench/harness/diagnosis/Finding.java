package io.reachbench.harness.diagnosis;

import io.reachbench.harness.results.Cause;
import java.util.List;

/**
 * One thing that held a run back.
 *
 * @param alarm whether it should be put right before the run is quoted. Otherwise it is just where a sound run ends.
 */
public record Finding(Cause cause, boolean alarm, String summary, List<String> evidence, String remedy) {}
