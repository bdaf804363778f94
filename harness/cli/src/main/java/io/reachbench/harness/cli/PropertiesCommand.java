package io.reachbench.harness.cli;

import io.reachbench.api.Binding;
import io.reachbench.harness.cluster.ClusterSettings;
import io.reachbench.harness.config.Catalog;
import io.reachbench.harness.config.PropertiesPage;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "properties",
        description = "List the bindings, and every property with its default and meaning.",
        footer = {"", "Example:", "  ycsb properties farreach"})
final class PropertiesCommand extends Subcommand {
    @Parameters(paramLabel = "BINDING", description = "Leave out the other bindings' properties.")
    List<String> names = new ArrayList<>();

    @Option(names = "--markdown", description = "Print the page docs/reference/properties.md.")
    boolean markdown;

    @Override
    public Integer call() {
        Catalog catalog = ycsb.catalog();
        List<Binding> bindings = names.isEmpty()
                ? catalog.bindings()
                : names.stream().map(catalog::binding).toList();
        new PropertiesPage(ycsb.out, markdown).print(bindings, ClusterSettings.ALL);
        return 0;
    }
}
