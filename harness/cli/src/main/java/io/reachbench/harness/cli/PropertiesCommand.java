package io.reachbench.harness.cli;

import io.reachbench.api.Binding;
import io.reachbench.api.Setting;
import io.reachbench.harness.cluster.ClusterSettings;
import io.reachbench.harness.config.Catalog;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

@Command(
        name = "properties",
        description = "List the bindings, and every property with its default and meaning.",
        footer = {"", "Example:", "  ycsb properties farreach"})
final class PropertiesCommand implements Runnable {
    @ParentCommand
    Ycsb ycsb;

    @Parameters(paramLabel = "BINDING", description = "Leave out the other bindings' properties.")
    List<String> names = new ArrayList<>();

    @Option(names = "--markdown", description = "Print the page docs/reference/properties.md.")
    boolean markdown;

    @Override
    public void run() {
        Catalog catalog = ycsb.catalog();
        List<Binding> bindings = names.isEmpty()
                ? catalog.bindings()
                : names.stream().map(catalog::binding).toList();
        PrintWriter out = ycsb.out();
        if (markdown) {
            PropertiesPage.printBindings(out, bindings);
        } else {
            out.println("Bindings");
            bindings.forEach(binding -> out.println("  " + binding.name() + ": " + binding.summary()));
        }
        Catalog.general().forEach(this::print);
        byReaders(bindings).forEach(this::print);
        print("Only in a cluster file", ClusterSettings.ALL);
    }

    /** Groups the bindings' properties so that one that several read is listed once. */
    private static Map<String, List<Setting<?>>> byReaders(List<Binding> bindings) {
        Map<Setting<?>, String> readers = new LinkedHashMap<>();
        for (Binding binding : bindings) {
            binding.settings().forEach(setting -> readers.merge(setting, binding.name(), (a, b) -> a + ", " + b));
        }
        Map<String, List<Setting<?>>> groups = new LinkedHashMap<>();
        readers.forEach((setting, names) -> groups.computeIfAbsent("For " + names, unused -> new ArrayList<>())
                .add(setting));
        return groups;
    }

    private void print(String heading, List<Setting<?>> settings) {
        PrintWriter out = ycsb.out();
        if (markdown) {
            PropertiesPage.printGroup(out, heading, settings);
            return;
        }
        out.println();
        out.println(heading);
        for (Setting<?> setting : settings) {
            String value = setting.defaultText().isEmpty() ? "" : "=" + setting.defaultText();
            out.println("  " + setting.name() + value + "  (" + setting.accepts() + ")");
            out.println("      " + setting.help());
        }
    }
}
