package io.reachbench.harness.cli;

import static io.reachbench.harness.cli.Cli.ycsb;
import static io.reachbench.harness.cli.SavedFiles.results;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KeySpacesTest {
    private static final String SPACES =
            " -p fieldcount=1 -p dataintegrity=true -p operationcount=8000 -p seed=1 -p keyspaces=users,logs"
                    + " -p keyspace.users.weight=3 -p keyspace.users.recordcount=300 -p keyspace.users.readproportion=1 -p keyspace.users.updateproportion=0 -p keyspace.users.keylengths=16:3,40:1"
                    + " -p keyspace.logs.recordcount=50 -p keyspace.logs.readproportion=0 -p keyspace.logs.updateproportion=1 -p keyspace.logs.fieldlength=300";

    @TempDir
    Path folder;

    @Test
    void eachHasItsOwnRecordsMixAndRows() throws IOException {
        String out = ycsb(
                        "run farreach --load -p servers=2 -p datadir={} --out {}" + SPACES,
                        folder.resolve("data"),
                        folder)
                .exits(0)
                .out();
        assertThat(out)
                .contains("[users:READ], Operations", "[logs:UPDATE], Operations")
                .doesNotContain("[users:UPDATE]", "[logs:READ]", "NOT_FOUND");
        JsonNode spaces = results(folder).requiredAt("/runs/0/keySpaces");
        assertThat(spaces.requiredAt("/users/operations").asInt())
                .isCloseTo(6000, within(150))
                .isEqualTo(8000 - spaces.requiredAt("/logs/operations").asInt());
        assertThat(spaces.requiredAt("/users/hitRatio").asDouble()).isGreaterThan(0.9);
        assertThat(spaces.requiredAt("/logs/hitRatio").asDouble())
                .as("no slot holds 300 bytes")
                .isZero();
    }

    @Test
    void keysOverTheLimitAreNotCached() throws IOException {
        ycsb(
                        "run farreach --load -p servers=2 -p cache.keybytes=16 -p datadir={} --out {}" + SPACES,
                        folder.resolve("data"),
                        folder)
                .exits(0);
        assertThat(results(folder)
                        .requiredAt("/runs/0/keySpaces/users/hitRatio")
                        .asDouble())
                .as("three in four have 16 bytes")
                .isBetween(0.6, 0.85);
    }

    @Test
    void aPropertyOfNoKeySpaceIsRefused() {
        assertThat(ycsb("run null -p keyspace.user.weight=2" + SPACES).exits(2).err())
                .contains("keyspaces does not name user");
        assertThat(ycsb("run null -p keyspace.logs.table=t" + SPACES).exits(2).err())
                .contains("keyspace.logs.table");
    }
}
