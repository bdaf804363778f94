package io.reachbench.harness.report.page;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.reachbench.harness.report.figure.Chart;
import io.reachbench.harness.report.figure.FigureSet;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.apache.pdfbox.Loader;
import org.apache.pdfbox.pdmodel.PDDocument;
import org.apache.pdfbox.text.PDFTextStripper;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.w3c.dom.Document;

/** The saved figures and tables. */
class PageExportTest {
    @TempDir
    Path folder;

    @Test
    void aSweepsChartsAndTablesHaveItsFiguresAndNotes() throws Exception {
        FigureSet figures = export(MadeUpResults.sweep("farreach", "size ", 1, 1, 4, 16));

        Chart gain = figures.charts().stream()
                .filter(chart -> chart.file().equals("gain-against-servers-capped"))
                .findFirst()
                .orElseThrow();
        assertThat(gain.series().get(0).data()).extracting(Chart.Datum::y).containsExactly(2.0, 5.0, null);
        assertThat(gain.x().ticks()).extracting(Chart.Tick::label).containsExactly("1", "4", "16");
        try (PDDocument pdf =
                Loader.loadPDF(folder.resolve("gain-against-servers-capped.pdf").toFile())) {
            assertThat(pdf.getPage(0).getMediaBox().getWidth()).isEqualTo(240);
            assertThat(new PDFTextStripper().getText(pdf).replaceAll("\\s", ""))
                    .contains("Numberofservers", "Gainovernocache", "emulatedcapacity", "farreach,normalized");
        }
        assertThat(folder.resolve("captions.md"))
                .content(UTF_8)
                .contains("the busiest server was not saturated", "bin/ycsb sweep");
        assertThat(folder.resolve("all-figures.tex")).content(UTF_8).contains("20,000", "5.00$\\times$", "50\\%");
        assertThat(folder.resolve("runs/size-16-capped-load-per-server.svg"))
                .content(UTF_8)
                .contains("Share of all requests");
    }

    @Test
    void manyNamedPointsBecomeRowsAndUsersTextStaysText() throws Exception {
        String text = "<b>&\\input{x}|$_%#\u0007中 ";
        ObjectNode file = MadeUpResults.sweep(
                "../" + text, text, 1, IntStream.rangeClosed(1, 21).toArray());
        file.findValues("point")
                .forEach(point -> ((ObjectNode) point)
                        .put("servers", "cluster" + point.get("servers").asText()));
        file.withArrayProperty("runs").removeAll();
        export(file);

        Document svg = DocumentBuilderFactory.newInstance()
                .newDocumentBuilder()
                .parse(folder.resolve("throughput-against-servers-capped.svg").toFile());
        assertThat(svg.getDocumentElement().getTextContent().lines())
                .containsAll(IntStream.rangeClosed(1, 21)
                        .mapToObj(i -> "cluster" + i)
                        .toList())
                .contains("../<b>&\\input{x}|$_%# 中");
        assertThat(folder.resolve("all-figures.tex"))
                .content(UTF_8)
                .contains("\\textless{}b\\textgreater{}\\&\\textbackslash{}input\\{x\\}\\textbar{}\\$\\_\\%\\# 中");
        assertThat(folder.resolve("all-figures.md")).content(UTF_8).contains("\\<b\\>\\&\\\\input{x}\\|\\$\\_%\\# 中");
    }

    private FigureSet export(ObjectNode results) throws IOException {
        FigureSet figures =
                PageExport.of(ResultSource.read(List.of(MadeUpResults.save(results, folder.resolve("in")))));
        figures.write(folder);
        return figures;
    }
}
