package io.reachbench.harness.cli;

import static io.reachbench.harness.cli.Cli.ycsb;
import static org.assertj.core.api.Assertions.assertThat;

import io.reachbench.api.Binding;
import io.reachbench.api.EngineProvider;
import io.reachbench.harness.config.Catalog;
import io.reachbench.server.ServerSettings;
import java.nio.file.Path;
import java.util.List;
import java.util.ServiceLoader;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Every engine that stores data works behind every binding that takes an engine. */
class EveryEngineTest {
    @TempDir
    Path folder;

    static Stream<Arguments> pairs() {
        return bindings().stream().flatMap(binding -> engines().stream().map(engine -> Arguments.of(binding, engine)));
    }

    static Stream<Arguments> eachBindingOnce() {
        List<String> bindings = bindings();
        List<String> engines = engines();
        return IntStream.range(0, bindings.size())
                .mapToObj(i -> Arguments.of(bindings.get(i), engines.get(i % engines.size())));
    }

    private static List<String> bindings() {
        return Catalog.installed().bindings().stream()
                .filter(binding -> binding.settings().contains(ServerSettings.ENGINE))
                .map(Binding::name)
                .toList();
    }

    private static List<String> engines() {
        return ServiceLoader.load(EngineProvider.class).stream()
                .map(ServiceLoader.Provider::get)
                .filter(EngineProvider::storesData)
                .map(EngineProvider::name)
                .toList();
    }

    @Tag("slow")
    @ParameterizedTest(name = "{0} on {1}")
    @MethodSource("pairs")
    void everyPairWorks(String binding, String engine) {
        assertLoadsAndServesEveryKindOfOperation(binding, engine);
    }

    /** The part of the pairs that the quick tests have time for. */
    @ParameterizedTest(name = "{0} on {1}")
    @MethodSource("eachBindingOnce")
    void everyBindingWorks(String binding, String engine) {
        assertLoadsAndServesEveryKindOfOperation(binding, engine);
    }

    private void assertLoadsAndServesEveryKindOfOperation(String binding, String engine) {
        CommandResult ran = ycsb(
                        "run {} --load -threads 2 -p engine={} -p datadir={} -p servers=2 -p cache.size=50 -p pin=off"
                                + " -p recordcount=200 -p operationcount=600 -p fieldcount=1 -p dataintegrity=true"
                                + " -p readproportion=0.4 -p updateproportion=0.3 -p insertproportion=0.1"
                                + " -p scanproportion=0.1 -p readmodifywriteproportion=0.1 -p maxscanlength=20 -p seed=1",
                        binding,
                        engine,
                        folder)
                .exits(0);
        assertThat(ran.out()
                        .lines()
                        .filter(line -> line.contains("Return="))
                        .map(line -> line.replaceAll(", \\d+$", "")))
                .allMatch(line -> line.endsWith("Return=OK"))
                .contains(
                        "[READ], Return=OK",
                        "[UPDATE], Return=OK",
                        "[INSERT], Return=OK",
                        "[SCAN], Return=OK",
                        "[VERIFY], Return=OK");
    }
}
