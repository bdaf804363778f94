package io.reachbench.harness.report.page;

import java.io.IOException;

/** The pages, each with the scripts that describe its charts and tables. */
public enum PageKind {
    REPORT("results.json", "model.js looks.js findings.js winners.js figures.js detail.js record.js"),
    REPRODUCTION("reproduction.json", "reproduction-model.js looks.js reproduction.js"),
    ANALYSIS("analysis.json", "analysis-model.js looks.js analysis.js");

    private final String dataFile;
    private final String scripts;

    PageKind(String dataFile, String scripts) {
        this.dataFile = dataFile;
        this.scripts = scripts;
    }

    /** The name of the file that it is made from. */
    public String dataFile() {
        return dataFile;
    }

    String browserScript() throws IOException {
        return script("dom.js chart.js", "main.js");
    }

    /** The same descriptions, collected as data. */
    String exportScript() throws IOException {
        return script("export.js", "export-report.js");
    }

    private String script(String output, String endOfReport) throws IOException {
        String names = "text.js " + output + " " + scripts + (this == REPORT ? " " + endOfReport : "");
        StringBuilder script = new StringBuilder("'use strict';\n");
        for (String name : names.split(" ", -1)) {
            script.append(ReportPage.resource(name));
        }
        return script.toString();
    }
}
