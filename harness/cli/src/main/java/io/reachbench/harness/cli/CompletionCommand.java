package io.reachbench.harness.cli;

import io.reachbench.api.Setting;
import io.reachbench.harness.config.Catalog;
import java.util.List;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;
import picocli.CommandLine.Spec;

@Command(
        name = "completion",
        description = "Print a script that completes commands, options, bindings and properties in bash and zsh.",
        footer = {"", "Example:", "  source <(bin/ycsb completion)"})
final class CompletionCommand extends Subcommand {
    @Spec
    CommandSpec self;

    @Override
    public Integer call() {
        ycsb.out.print(AutoComplete.bash("ycsb", new CommandLine(withCandidates(self.root()))));
        // A property's value follows its name directly.
        ycsb.out.println("""
                _reachbench_complete() {
                  _complete_ycsb "$@"
                  if [[ ${COMPREPLY[*]} == *= ]] && type compopt >/dev/null 2>&1; then compopt -o nospace; fi
                }
                complete -F _reachbench_complete -o default ycsb bin/ycsb""");
        return 0;
    }

    /** A copy of a command's syntax, in which bindings and properties have their names as candidates. */
    private CommandSpec withCandidates(CommandSpec command) {
        CommandSpec copy = CommandSpec.create().name(command.name());
        for (OptionSpec option : command.options()) {
            OptionSpec.Builder builder = option.toBuilder().scopeType(CommandLine.ScopeType.LOCAL);
            copy.addOption(
                    (option.longestName().equals("-p") ? builder.completionCandidates(properties()) : builder).build());
        }
        for (PositionalParamSpec parameter : command.positionalParameters()) {
            PositionalParamSpec.Builder builder = parameter.toBuilder();
            if (parameter.paramLabel().equals("BINDING")) {
                builder.completionCandidates(ycsb.catalog().names());
            }
            copy.addPositional(builder.build());
        }
        command.subcommands().forEach((name, sub) -> copy.addSubcommand(name, withCandidates(sub.getCommandSpec())));
        return copy;
    }

    private List<String> properties() {
        return ycsb.catalog().bindings().stream()
                .flatMap(binding -> Catalog.declaredFor(binding).stream())
                .map(Setting::name)
                .filter(name -> !name.endsWith("*"))
                .map(name -> name + "=")
                .distinct()
                .sorted()
                .toList();
    }
}
