/** Charts as SVG and PDF for one column of a paper, and tables as LaTeX and Markdown. It needs no browser and no system font. */
package io.reachbench.harness.report.figure;
