package io.reachbench.bmv2;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.reachbench.api.BadInputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class PrerequisitesTest {
    @Test
    @EnabledOnOs(value = OS.LINUX, disabledReason = "elsewhere, what is missing is Linux")
    void namesEachToolThatIsMissingAndNoOther(@TempDir Path bin) throws IOException {
        assertThat(Files.createFile(bin.resolve("setsid")).toFile().setExecutable(true))
                .isTrue();
        Files.createFile(bin.resolve("simple_switch"));
        assertThat(Prerequisites.missing(bin.toString()))
                .contains("p4c-bm2-ss (from p4c) is not on the PATH", "simple_switch (from BMv2) is not on the PATH")
                .noneMatch(clause -> clause.contains("setsid"));
    }

    @Test
    void pathsAndMacrosCannotAddLinesToTheProgram() {
        assertThat(Bmv2Program.main("/a b/$c.p4", Map.of("N", "(1 << 4)")))
                .isEqualTo("#define N (1 << 4)\n#include \"/a b/$c.p4\"\n");
        assertThatThrownBy(() -> Bmv2Program.main("/a\".p4", Map.of())).isInstanceOf(BadInputException.class);
        assertThatThrownBy(() -> Bmv2Program.main("a.p4", Map.of("N", "1\n2"))).isInstanceOf(BadInputException.class);
    }
}
