package io.reachbench.harness;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.lang.syntax.ArchRuleDefinition;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Dependencies run one way. */
class ArchitectureTest {
    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .importPackages("io.reachbench");

    @ParameterizedTest(name = "{0} may use {1}")
    @CsvSource({
        "text, api",
        "net, api",
        "server, api net",
        "client, api net",
        "p4.runtime, api net",
        "p4.compiler, p4.runtime",
        "p4.stf, api net p4",
        "softswitch, api net p4",
        "controller, api net p4",
        "bindings, api net server client p4 softswitch controller",
        "harness, api net server client p4 softswitch controller bindings"
    })
    void aModuleUsesOnlyThoseBelowIt(String module, String allowed) {
        String[] packages = Arrays.stream((module + " text " + allowed).split(" ", -1))
                .map(name -> "io.reachbench." + name + "..")
                .toArray(String[]::new);
        classes()
                .that()
                .resideInAPackage(packages[0])
                .should()
                .onlyDependOnClassesThat(JavaClass.Predicates.resideInAnyPackage(packages)
                        .or(JavaClass.Predicates.resideOutsideOfPackage("io.reachbench..")))
                .allowEmptyShould(true)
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

    @Test
    void experimentsAndReportsKnowNoParticularBinding() {
        ArchRuleDefinition.noClasses()
                .that()
                .resideInAnyPackage(
                        "..harness.config..",
                        "..harness.experiment..",
                        "..harness.report..",
                        "..harness.sweep..",
                        "..harness.rotation..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("io.reachbench.bindings..")
                .check(PRODUCT);
    }

    @Test
    void thePackagesOfTheHarnessAndTheClientHaveNoCycles() {
        slices().matching("io.reachbench.harness.(*)..")
                .should()
                .beFreeOfCycles()
                .check(PRODUCT);
        slices().matching("io.reachbench.client.(*)..")
                .should()
                .beFreeOfCycles()
                .check(PRODUCT);
    }
}
