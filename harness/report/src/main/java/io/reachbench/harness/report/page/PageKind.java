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
        return script("dom.js chart.js", this == REPORT ? "main.js" : "");
    }

    /** The same descriptions, collected as data. */
    String exportScript() throws IOException {
        return script(
                "export.js",
                switch (this) {
                    case REPORT -> "export-report.js";
                    case REPRODUCTION -> "export-reproduction.js";
                    case ANALYSIS -> "";
                });
    }

    private String script(String output, String end) throws IOException {
        String names = String.join(" ", "text.js", output, scripts, end).strip();
        StringBuilder script = new StringBuilder("'use strict';\n");
        for (String name : names.split(" ", -1)) {
            script.append(ReportPage.resource(name));
        }
        return script.toString();
    }
}
