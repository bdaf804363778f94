package io.reachbench.harness;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import io.reachbench.harness.config.Installation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Dependencies run one way, and a name means one class. A rule that matches no class fails. */
class ArchitectureTest {
    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .withImportOption(location -> !location.contains("/test-classes/"))
            .importPackages("io.reachbench");

    @ParameterizedTest(name = "{0} may use {1}")
    @CsvSource({
        "text, api",
        "metrics, api",
        "files, api",
        "process, api",
        "log, api",
        "net, api",
        "protocol, api net",
        "server, api net protocol",
        "client, api net protocol",
        "runtime, api net protocol server client",
        "p4.runtime, api",
        "p4.compiler, p4.runtime",
        "p4.stf, api p4",
        "softswitch, api net protocol p4.runtime",
        "controller, api net protocol",
        "bmv2, api net protocol p4.runtime softswitch controller",
        "bindings, api net protocol server client runtime p4 softswitch bmv2 controller",
        "harness, api log net protocol server client runtime p4 softswitch bmv2 controller bindings"
    })
    void aModuleUsesOnlyThoseBelowIt(String module, String allowed) {
        String[] packages = packages(module + " text files process metrics " + allowed);
        classes()
                .that()
                .resideInAPackage(packages[0])
                .should()
                .onlyDependOnClassesThat(JavaClass.Predicates.resideInAnyPackage(packages)
                        .or(JavaClass.Predicates.resideOutsideOfPackage("io.reachbench..")))
                .check(PRODUCT);
    }

    @ParameterizedTest(name = "{0} may use {1}")
    @CsvSource({"harness.results, api files metrics", "harness.report, api metrics net.meter harness.results"})
    void resultsAndReportsDoNotKnowHowARunIsMade(String module, String allowed) {
        aModuleUsesOnlyThoseBelowIt(module, allowed);
    }

    @ParameterizedTest
    @ValueSource(strings = {"bindings.designs", "controller.policy"})
    void ourPluginsUseNoMoreThanAUsersCan(String plugins) {
        classes()
                .that()
                .resideInAPackage("io.reachbench." + plugins)
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage("io.reachbench." + plugins, "io.reachbench.api", "java..", "org.jspecify..")
                .check(PRODUCT);
    }

    @Test
    void theApiUsesNoLibrary() {
        classes()
                .that()
                .resideInAPackage("io.reachbench.api..")
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage("io.reachbench.api..", "java..", "org.jspecify..")
                .check(PRODUCT);
    }

    @ParameterizedTest
    @ValueSource(strings = {"config", "experiment", "report", "sweep", "cluster", "verify"})
    void theHarnessKnowsNoParticularBinding(String part) {
        noClasses()
                .that()
                .resideInAPackage("io.reachbench.harness." + part + "..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("io.reachbench.bindings..")
                .check(PRODUCT);
    }

    @Test
    void noPackagesFormACycle() {
        slices().matching("io.reachbench.(**)").should().beFreeOfCycles().check(PRODUCT);
    }

    @Test
    void noTwoTopLevelClassesShareAName() throws IOException {
        List<String> names = sources().stream()
                .map(file -> file.getFileName().toString())
                .filter(name -> !name.equals("package-info.java"))
                .toList();
        assertThat(names).contains("Binding.java", "ArchitectureTest.java").doesNotHaveDuplicates();
    }

    @Test
    void everyPackageSaysItsJob() throws IOException {
        assertThat(sources())
                .filteredOn(file -> file.toString().contains("/src/main/"))
                .isNotEmpty()
                .allSatisfy(file ->
                        assertThat(file.resolveSibling("package-info.java")).exists());
    }

    private static String[] packages(String names) {
        return Arrays.stream(names.split(" ", -1))
                .map(name -> "io.reachbench." + name + "..")
                .toArray(String[]::new);
    }

    /** The Java files of the build's own modules, tests included. */
    private static List<Path> sources() throws IOException {
        Path home = Installation.home();
        List<Path> sources = new ArrayList<>();
        Matcher module = Pattern.compile("<module>(.*)</module>").matcher(Files.readString(home.resolve("pom.xml")));
        while (module.find()) {
            Path folder = home.resolve(module.group(1)).resolve("src");
            if (Files.exists(folder)) {
                try (Stream<Path> files = Files.walk(folder)) {
                    files.filter(file -> file.toString().endsWith(".java")).forEach(sources::add);
                }
            }
        }
        return sources;
    }
}
