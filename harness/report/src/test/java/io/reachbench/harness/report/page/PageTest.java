package io.reachbench.harness.report.page;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import javax.imageio.ImageIO;
import javax.xml.parsers.DocumentBuilderFactory;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.By;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;

/** The page, as a reader's browser shows it. */
@Tag("slow")
class PageTest {
    private static final String MARKUP = "<b>=1+1</script><!--{a}&lt;'";

    @TempDir
    static Path downloads;

    private static ChromeDriver browser;

    @TempDir
    Path folder;

    @BeforeAll
    static void startBrowser() {
        browser = Chromium.start(downloads).orElse(null);
    }

    @AfterAll
    static void stopBrowser() {
        if (browser != null) {
            browser.quit();
        }
    }

    @BeforeEach
    void needsBrowser() {
        assumeTrue(browser != null, "chromium and chromedriver are not both on PATH");
        browser.get("about:blank");
        browser.manage().logs().get(LogType.PERFORMANCE);
    }

    @AfterEach
    void thePageComplainedOfNothingAndFetchedNothing() throws IOException {
        if (browser == null) {
            return;
        }
        assertThat(browser.manage().logs().get(LogType.BROWSER).getAll()).isEmpty();
        List<String> requests = new ArrayList<>();
        for (LogEntry entry : browser.manage().logs().get(LogType.PERFORMANCE)) {
            JsonNode event = new ObjectMapper().readTree(entry.getMessage()).path("message");
            if (event.path("method").asText().equals("Network.requestWillBeSent")) {
                requests.add(event.at("/params/request/url").asText());
            }
        }
        assertThat(requests)
                .filteredOn(url -> !url.startsWith("data:"))
                .containsExactly(folder.resolve("report.html").toUri().toString());
    }

    @Test
    void aLargeSweepIsDrawnAndExplained() throws IOException {
        open(MadeUpResults.sweep("farreach", "size ", 5, 1, 4, 8, 16, 32, 128));
        assertThat(text("#findings"))
                .contains("2.00× to 129×", "Capped (emulated capacity)", "2.00× to 33.0×", "3.00× to 130×")
                .contains("Withheld at 1 of 6 points: the busiest server was not saturated")
                .contains("wal=off gives up", "cut short", "servers=999");
        assertThat(text("#repeat"))
                .contains("bin/ycsb sweep -p 'table=size '", "0123abc", "seed=" + MadeUpResults.SEED);
        assertThat(chart("Gain against servers: capped").getText())
                .contains("farreach, measured", "farreach, normalized", "emulated capacity");
        assertThat(corners("Gain against servers: uncapped", "#0072b2")).contains(6L);
        assertThat(chart("Throughput over time").getText()).contains("write stall", "snapshot");

        assertThat(browser.findElements(By.cssSelector("#runs tbody tr"))).hasSize(120);
        browser.findElement(By.cssSelector("#runs tr:last-child a")).click();
        assertThat(text("#detail .diagnoses")).contains("farreach, run 120");
        assertThat(corners("Load per server", "#e69f00")).contains(128L);
        assertThat(Files.size(folder.resolve("report.html"))).isLessThan(1_500_000);
    }

    @Test
    void manyNamedPointsAreMarksWithEveryNameOnTheAxis() throws IOException {
        ObjectNode file = MadeUpResults.sweep(
                "farreach", "size ", 1, IntStream.rangeClosed(1, 25).toArray());
        for (JsonNode point : file.findValues("point")) {
            ((ObjectNode) point).put("servers", "cluster" + point.get("servers").asText());
        }
        open(file);

        assertThat(chart("Gain against servers: uncapped").getText().lines())
                .containsAll(IntStream.rangeClosed(1, 25)
                        .mapToObj(number -> "cluster" + number)
                        .toList());
        assertThat(chart("Gain against servers: uncapped").findElements(By.cssSelector("path[fill='#0072b2']")))
                .hasSizeGreaterThanOrEqualTo(25);
    }

    @Test
    void anAnalysisDrawsItsCurvesAndLeavesOutAGainWithoutLimit() throws IOException {
        String sizes = "{'mean': 20.5, 'p50': 20, 'p90': 22, 'p99': 23, 'max': 24}";
        String curve =
                "[{'slots': 10, 'hitRatio': 0.1}, {'slots': 100, 'hitRatio': 0.4}, {'slots': 1000, 'hitRatio': 0.99}]";
        String gain =
                "{'slots': %d, 'readCache': 1.5, 'learnedReadCache': 1.2, 'writeBackCache': %s, 'learnedWriteBackCache': %2$s}";
        String json = "{'requests': 5000, 'distinctKeys': 1200, 'sampled': true, 'mix': {'READ': 1}, 'keyBytes': "
                + sizes + ", 'valueBytes': " + sizes
                + ", 'skew': {'exponent': null, 'hottestKeyShare': 0.05, 'busiestServerShare': 0.2}, 'oneHitShare': 0.5, 'slotShare': 1, 'rack': {'servers': 16, 'slotBytes': 128, 'requestsToAdmit': 17},"
                + " 'curves': {'lru': " + curve + ", 'static': " + curve + ", 'optimal': " + curve + "}, 'gains': ["
                + String.join(",", gain.formatted(10, 2), gain.formatted(100, 3), gain.formatted(1000, null)) + "]}";
        ObjectNode analysis = (ObjectNode) new ObjectMapper().readTree(json.replace('\'', '"'));
        try (Writer out = Files.newBufferedWriter(folder.resolve("report.html"))) {
            ReportPage.writeAnalysis(analysis.put("workload", MARKUP).put("advice", "Try " + MARKUP), out);
        }

        browser.get(folder.resolve("report.html").toUri().toString());

        assertThat(text("#advice")).contains("Try " + MARKUP, "estimated from a sample", "first 17 requests");
        assertThat(chart("Hit ratio against slots").getText()).contains("LRU", "Best fixed set", "Optimum", "Slots");
        assertThat(corners("Normalized gain on 16 servers", "#0072b2"))
                .contains(2L)
                .doesNotContain(3L);
        assertThat(text("#requests")).contains("about 1,200", "too few are repeated");
        assertThat(text("body")).contains(MARKUP).doesNotContain("undefined", "NaN", "null");
    }

    @Test
    void aSweepOfThreeBindingsShowsWhichWinsWhere() throws IOException {
        ObjectNode file = new ObjectMapper()
                .createObjectNode()
                .put("schema", 1)
                .putPOJO("varied", List.of("writes", "reads", "size"));
        int[][] throughputs = {{100, 300, 150}, {100, 100, 101}, {100, 120, 600}, {100, 200, 199}};
        for (int i = 0; i < throughputs.length; i++) {
            Map<String, String> point =
                    Map.of("writes", "" + i % 2, "reads", "" + (1 - i % 2), "size", i < 2 ? "small" : "large");
            file.withArrayProperty("points")
                    .addObject()
                    .put("label", "point " + i)
                    .putPOJO("point", point);
            for (int binding = 0; binding < 3; binding++) {
                file.withArrayProperty("runs")
                        .addObject()
                        .put("binding", "abc".substring(binding, binding + 1))
                        .put("mode", "uncapped")
                        .put("throughput", throughputs[i][binding])
                        .put("answeredInPeriod", 1000)
                        .putPOJO("point", point)
                        .putArray("roles")
                        .addObject()
                        .put("kind", "switch")
                        .putPOJO("counters", Map.of("p4.counter.I.seen.packets", 1234));
            }
        }
        open(file);

        assertThat(chart("Which wins where: uncapped").getText())
                .contains("2.00×", "5.00×", "2.00× b, c", "Tie", "size=small", "size=large")
                .doesNotContain("reads");
        assertThat(browser.findElement(By.id("detail")).getDomProperty("textContent"))
                .contains("p4.counter.I.seen.packets1,234");
    }

    @Test
    void aReproductionDrawsOursOverTheirsWithEachError() throws IOException {
        String cell =
                "{'file': 'exp_scalability.md', 'table': '%s', 'row': 'FarReach', 'column': '128 servers', 'paper': 5, 'ours': 6, 'error': 0.2}";
        String json =
                "{'machine': {'cpu': 'A CPU', 'cores': 2}, 'size': 'quick', 'timeDivisor': 10, 'complete': false, 'scale': 0.5, 'credit': 'Theirs.', 'version': '1', 'experiments': ['ycsb'], 'scalingNotes': [], 'omitted': [], 'timelines': [],"
                        + " 'summary': {'cells': 1, 'median': 0.2, 'largest': 0.2, 'within25Percent': 1}, 'gains': ["
                        + cell.formatted("Gain") + "], 'cells': [" + cell.formatted("Throughput (MOPS)") + "]}";
        try (Writer out = Files.newBufferedWriter(folder.resolve("report.html"))) {
            ReportPage.writeReproduction(new ObjectMapper().readTree(json.replace('\'', '"')), out);
        }

        browser.get(folder.resolve("report.html").toUri().toString());

        assertThat(text("header")).contains("incomplete");
        assertThat(text("#gains")).contains("1 of 1", "6.00×", "The authors measured 5.00×", "FarReach: +20.0%");
        assertThat(chart("Number of servers: Throughput").getText())
                .contains("Throughput (MOPS)", "FarReach, Tofino", "FarReach, simulated");
        assertThat(text("#method")).contains("multiplied by 0.5", "periods divided by 10");
    }

    @Test
    void usersTextStaysTextInThePageAndInSavedCharts() throws Exception {
        open(MadeUpResults.sweep(MARKUP, MARKUP, 1, 1));
        assertThat(browser.getTitle()).isEqualTo(MARKUP);
        for (String part : List.of("h1", ".cards", ".cautions", "#limits", "#detail", "#runs")) {
            assertThat(text(part)).as(part).contains(MARKUP);
        }
        WebElement plot = chart("Load per server");
        browser.executeScript("arguments[0].scrollIntoView({block: 'center'})", plot);
        new Actions(browser).moveToElement(plot).perform();
        assertThat(text(".tip")).contains(MARKUP + ": 3.33%");
        assertThat(browser.findElements(By.tagName("b"))).isEmpty();

        plot.findElement(By.xpath("..//button[.='SVG']")).click();
        assertThat(DocumentBuilderFactory.newInstance()
                        .newDocumentBuilder()
                        .parse(downloaded("load-per-server.svg").toFile())
                        .getDocumentElement()
                        .getTextContent())
                .contains(MARKUP, "Share of all requests");
        plot.findElement(By.xpath("..//button[.='PNG']")).click();
        BufferedImage image = ImageIO.read(downloaded("load-per-server.png").toFile());
        assertThat(image.getWidth()).isEqualTo(4 * plot.getSize().getWidth());
        assertThat(IntStream.range(0, image.getWidth()).map(x -> image.getRGB(x, image.getHeight() / 2)))
                .as("the baseline's orange bar")
                .contains(0xffe69f00);
    }

    @Test
    void twoFilesShareTheChartsAndFitAPhone() throws IOException {
        browser.executeCdpCommand(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", 380, "height", 800, "deviceScaleFactor", 1, "mobile", false));
        try {
            open(MadeUpResults.sweep("farreach", "old", 1, 1, 2), MadeUpResults.sweep("farreach", "new", 1, 2, 4));
            assertThat(chart("Throughput against servers: capped").getText())
                    .contains("nocache (file0)", "farreach (file1)");
            assertThat(text("#repeat > .scroll")).contains("table old new");
            assertThat((Long) browser.executeScript("return document.documentElement.scrollWidth"))
                    .isLessThanOrEqualTo(380);
        } finally {
            browser.executeCdpCommand("Emulation.clearDeviceMetricsOverride", Map.of());
        }
    }

    @Test
    void listedPointsKeepTheirAxisAndDifferentCapsAreNotJoined() throws IOException {
        ObjectNode file = MadeUpResults.sweep("farreach", "size ", 1, 1, 4, 32);
        for (JsonNode point : file.findValues("point")) {
            ((ObjectNode) point).put("capped.duration", point.get("servers").asText() + "s");
        }
        for (JsonNode run : file.get("runs")) {
            if (run.get("mode").asText().equals("capped")) {
                ((ObjectNode) run)
                        .putObject("cap")
                        .put("rate", run.get("throughput").asLong());
            }
        }
        open(file);
        assertThat(chart("Throughput against servers: capped").getText()).contains("one server’s cap");
        assertThat(corners("Throughput against servers: capped", "#0072b2")).contains(3L);
    }

    @Test
    void aLongNameIsWholeInTheLegend() throws IOException {
        String name = "embedded:file=workloads/workloada:xindex.snapshots=off:xindex.filter=on:threadcount=4";
        open(MadeUpResults.sweep(name, "size ", 1, 1, 2));
        assertThat(chart("p99 against servers: uncapped").getText().replace("\n", ""))
                .contains(name);
    }

    @Test
    void aPointsLabelIsNotBrokenWithinAWord() throws IOException {
        ObjectNode file = MadeUpResults.sweep(
                "farreach", "", 1, IntStream.rangeClosed(1, 12).toArray());
        file.findValues("point")
                .forEach(point -> ((ObjectNode) point)
                        .put(
                                "servers",
                                "synchronization-" + point.get("servers").asText()));
        file.withArrayProperty("runs").removeAll();
        open(file);

        assertThat(chart("Throughput against servers: capped").getText()).contains("synchronization-");
    }

    @Test
    void eachLatencyIsItsOwn() throws IOException {
        open((ObjectNode) new ObjectMapper().readTree("""
                {"schema": 1, "points": [{"point": {}}],
                 "runs": [{"binding": "a", "mode": "capped", "throughput": 900, "answeredInPeriod": 900,
                           "latencyMicros": {"p50": 17000, "p99": 40000},
                           "intendedLatencyMicros": {"p50": 1318000, "p99": 2500000}}]}"""));

        assertThat(text("#figures table"))
                .contains("p50 p99 p50 from when due p99 from when due", "17 ms 40 ms 1.32 s 2.5 s");
    }

    @Test
    void anInterruptedRotationIsNotPlottedAndMarksStandBesideAGain() throws IOException {
        open((ObjectNode) new ObjectMapper().readTree("""
                {"schema": 1, "points": [{"point": {}}], "runs": [
                  {"binding": "a", "mode": "uncapped", "throughput": 1000, "answeredInPeriod": 1000, "unsafe": ["wal=off"]},
                  {"binding": "b", "mode": "uncapped", "throughput": 700, "phase": "run", "answeredInPeriod": 700,
                   "hitRatio": 0, "properties": {"cache.size": "10000"}},
                  {"binding": "a", "mode": "rotation", "throughput": 0, "interrupted": true}]}"""));

        assertThat(text(".cards")).contains("0.70×", "no cache hits", "unsafe");
        assertThat(browser.findElements(By.cssSelector(".plot[aria-label='Throughput: rotation']")))
                .isEmpty();
        assertThat(text("#figures tbody tr:last-child")).contains("interrupted").doesNotContain(" 0");
        assertThat(text("#runs tbody tr:last-child")).contains("interrupted").doesNotContain(" 0");
    }

    @Test
    void aFileWithFewFieldsStillMakesAPage() throws IOException {
        open((ObjectNode) new ObjectMapper().readTree("""
                {"schema": 1, "points": [{"point": {}}], "runs": [
                  {"binding": "a", "mode": "uncapped", "throughput": 1000, "answeredInPeriod": 1000,
                   "serverOps": [1000], "properties": {"server.rate": "0"}},
                  {"binding": "b", "mode": "uncapped", "throughput": 3000, "answeredInPeriod": 3000,
                   "serverOps": [1], "properties": {"server.rate": "0"}}]}"""));
        assertThat(text("#findings")).contains("3.00×", "b over a", "The cache answered nearly everything");
        assertThat(chart("Gain").getText()).contains("3×", "withheld");
        assertThat(text("body")).doesNotContain("undefined", "NaN", "null");
    }

    private void open(ObjectNode... files) throws IOException {
        List<Path> results = new ArrayList<>();
        for (ObjectNode file : files) {
            results.add(MadeUpResults.save(file, folder.resolve("file" + results.size())));
        }
        browser.get(
                ReportWriter.write(ResultSource.read(results), folder).toUri().toString());
    }

    private static String text(String selector) {
        return browser.findElement(By.cssSelector(selector)).getText();
    }

    private static WebElement chart(String title) {
        return browser.findElement(By.cssSelector(".plot[aria-label='" + title + "']"));
    }

    /** How many points each line of that colour joins. */
    private static List<Long> corners(String title, String colour) {
        return chart(title).findElements(By.cssSelector("path[fill=none][stroke='" + colour + "']")).stream()
                .map(path -> path.getDomAttribute("d")
                        .chars()
                        .filter(step -> step == 'M' || step == 'L')
                        .count())
                .toList();
    }

    private static Path downloaded(String name) {
        Path file = downloads.resolve(name);
        Awaitility.await().atMost(Duration.ofMinutes(2)).until(() -> Files.exists(file) && Files.size(file) > 0);
        return file;
    }
}
