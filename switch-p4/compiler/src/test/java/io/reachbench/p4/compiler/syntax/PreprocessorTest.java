package io.reachbench.p4.compiler.syntax;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.reachbench.p4.compiler.P4Compiler;
import io.reachbench.p4.compiler.Samples;
import io.reachbench.p4.runtime.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.antlr.v4.runtime.Token;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PreprocessorTest {
    private static String expand(String text) {
        List<Token> tokens = Preprocessor.run(
                new SourceFile("test.p4", text, null),
                new SourceOptions(Map.of("GIVEN", "4 + 1"), List.of(), name -> Optional.of("#pragma once\nincluded")));
        return tokens.subList(0, tokens.size() - 1).stream().map(Token::getText).collect(Collectors.joining(" "));
    }

    @Test
    void expandsMacrosAsCDoes() {
        assertThat(expand("#define MAX(a, b) (a > b)\nMAX(MAX(1, GIVEN),\n(2, 3))"))
                .isEqualTo("( ( 1 > 4 + 1 ) > ( 2 , 3 ) )");
        assertThat(expand("#define x (x) \\\n y\n#define y x\nx")).isEqualTo("( x ) x");
        assertThat(expand("#define F(a) a\n#define G F\nG(1) F")).isEqualTo("1 F");
        assertThat(expand("#define CAT(a, b) a ## b\nCAT(row, 1) CAT(, z) CAT(GIVEN, 2)"))
                .isEqualTo("row1 z GIVEN2");
        assertThat(expand("#undef GIVEN\nGIVEN")).isEqualTo("GIVEN");
    }

    @Test
    void takesVariadicMacrosStringsAndTheRemainingDirectives() {
        assertThat(expand("#define F(a, ...) g(a, __VA_ARGS__)\nF(1, 2, (3, 4))"))
                .isEqualTo("g ( 1 , 2 , ( 3 , 4 ) )");
        assertThat(expand("#define F(a, rest...) g(a, ## rest)\nF(1) F(1, 2)")).isEqualTo("g ( 1 ) g ( 1 , 2 )");
        assertThat(expand("#define S(x) #x\nS(a.b  + \"c\") __LINE__ __FILE__"))
                .isEqualTo("\"a.b + \\\"c\\\"\" 2 \"test.p4\"");
        assertThat(expand("#define FILE \"x.p4\"\n#include FILE\n#include FILE"))
                .isEqualTo("included");
        assertThat(expand("#\n# 1 \"x\"\n#line 9\n#warning w\n#pragma p\n# a comment\n#if 1UL\na\n#endif"))
                .isEqualTo("a");
        assertThat(expand("}@pragma stage 3 @ (\n@pragma name \"n\"\nt")).isEqualTo("} @ name ( \"n\" ) t");
        assertThatThrownBy(() -> expand("#defin A")).hasMessageContaining("unknown directive #defin");
    }

    @ParameterizedTest
    @CsvSource({
        "GIVEN * 2 == 6,yes",
        "defined(GIVEN) && !defined OTHER,yes",
        "UNKNOWN,no",
        "2 & 2 == 2,no",
        "0 && 1 / 0,no",
        "0x10 >> 4 ? 1 : 0,yes"
    })
    void evaluatesConditionsAsCDoes(String condition, String branch) {
        assertThat(expand("#if 0\n#error never\n#elif " + condition + "\nyes\n#else\nno\n#endif"))
                .isEqualTo(branch);
    }

    @Test
    void seeksAFileBesideTheIncluderThenInTheDirectoriesThenInTheLibrary(@TempDir Path directory) throws IOException {
        Path main = directory.resolve("main.p4");
        Files.writeString(
                main,
                "#include \"a.p4\"\n#include <b.p4>\n#include \"c.p4\"\n"
                        + Samples.program("bit<8> a; bit<8> b;", "", "apply { hdr.h = { A, B + THIRD }; }"));
        Files.writeString(directory.resolve("a.p4"), "#define A 1");
        Path other = Files.createDirectory(directory.resolve("other"));
        Files.writeString(other.resolve("a.p4"), "#define A 2");
        Files.writeString(other.resolve("b.p4"), "#define B 1");
        Program program = P4Compiler.compile(
                main, new SourceOptions(Map.of(), List.of(other), name -> Optional.of("#define THIRD 2")));
        assertThat(Samples.send(Samples.boot(program), "0000")).containsExactly("0103");
    }

    @Test
    void errorsPointIntoTheIncludedFileAtTheMacrosUse() {
        assertThatThrownBy(() -> P4Compiler.compile(
                        "main.p4",
                        "#define BAD missing\n#include <part.p4>",
                        new SourceOptions(
                                Map.of(), List.of(), name -> Optional.of("/* one\n two */\nconst bit<8> x = BAD;"))))
                .hasMessage("part.p4:3:18: missing is not declared\nconst bit<8> x = BAD;\n                 ^");
    }
}
