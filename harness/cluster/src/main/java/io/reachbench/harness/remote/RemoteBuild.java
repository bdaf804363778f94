package io.reachbench.harness.remote;

import com.fasterxml.jackson.annotation.JsonTypeName;
import io.reachbench.api.BadInputException;
import io.reachbench.harness.config.Installation;
import java.util.Objects;

/**
 * Which ReachBench a host has, and what it runs on.
 *
 * @param commit empty if it is not known
 */
@JsonTypeName("Build")
public record RemoteBuild(String version, String commit, String machine) {
    private static final String DIRTY = "-dirty";
    private static final int SHORT_COMMIT = 12;

    public static RemoteBuild current() {
        return new RemoteBuild(
                Installation.version(),
                Objects.requireNonNullElse(Installation.commit(), ""),
                Installation.machine().describe());
    }

    /** Throws {@link BadInputException} unless processes of this build can work with this process. */
    public void requireOurs(RemoteHost host) {
        RemoteBuild ours = current();
        boolean commitsDiffer = !commit.isEmpty() && !ours.commit.isEmpty() && !base().equals(ours.base());
        if (!version.equals(ours.version) || commitsDiffer) {
            throw new BadInputException(host + " has ReachBench " + name() + " in " + host.home() + ", and this is "
                    + ours.name() + ". Install the same release on every host");
        }
    }

    private String base() {
        return commit.replace(DIRTY, "");
    }

    private String name() {
        return version
                + (commit.isEmpty()
                        ? ""
                        : " (commit " + commit.substring(0, Math.min(commit.length(), SHORT_COMMIT)) + ")");
    }
}
