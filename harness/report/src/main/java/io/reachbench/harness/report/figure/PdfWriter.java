package io.reachbench.harness.report.figure;

import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import org.apache.pdfbox.pdfwriter.compress.CompressParameters;
import org.apache.pdfbox.pdmodel.PDDocument;
import org.apache.pdfbox.pdmodel.PDPage;
import org.apache.pdfbox.pdmodel.PDPageContentStream;
import org.apache.pdfbox.pdmodel.common.PDRectangle;
import org.apache.pdfbox.pdmodel.font.PDFont;
import org.apache.pdfbox.pdmodel.font.PDType0Font;
import org.apache.pdfbox.pdmodel.graphics.color.PDColor;
import org.apache.pdfbox.pdmodel.graphics.color.PDDeviceRGB;
import org.apache.pdfbox.util.Matrix;

/** Writes a drawing as a PDF of one page, with its font embedded, as publishers demand. */
record PdfWriter(PDPageContentStream page, PDFont embedded, Typeface font, double height) {
    private static final int ROUND_JOINS = 1;

    static void write(Chart chart, Drawing drawing, Typeface font, OutputStream out) throws IOException {
        try (PDDocument document = new PDDocument()) {
            // The catalog comes first in the file. With a fixed id, the same chart gives the same bytes.
            document.getDocumentCatalog().getCOSObject().setString("Creator", FigureSet.SIGNATURE);
            document.setDocumentId(0L);
            document.getDocumentInformation().setTitle(chart.title());
            PDPage page = new PDPage(new PDRectangle((float) drawing.width, (float) drawing.height));
            document.addPage(page);
            try (PDPageContentStream content = new PDPageContentStream(document, page)) {
                PdfWriter writer =
                        new PdfWriter(content, PDType0Font.load(document, font.font, true), font, drawing.height);
                content.setLineJoinStyle(ROUND_JOINS);
                for (Drawing.Shape shape : drawing.shapes) {
                    if (shape instanceof Drawing.Label label) {
                        writer.label(label);
                    } else {
                        writer.outline((Drawing.Outline) shape);
                    }
                }
            }
            document.save(out, CompressParameters.NO_COMPRESSION);
        }
    }

    private void outline(Drawing.Outline outline) throws IOException {
        Drawing.Stroke stroke = outline.stroke();
        float[] dash = new float[stroke.dash().size()];
        for (int i = 0; i < dash.length; i++) {
            dash[i] = stroke.dash().get(i).floatValue();
        }
        page.setStrokingColor(color(stroke.color()));
        page.setLineWidth((float) stroke.width());
        page.setLineDashPattern(dash, 0);
        String fill = outline.fill();
        if (fill != null) {
            page.setNonStrokingColor(color(fill));
        }
        List<Drawing.At> points = outline.points();
        page.moveTo((float) points.get(0).x(), (float) (height - points.get(0).y()));
        for (Drawing.At point : points.subList(1, points.size())) {
            page.lineTo((float) point.x(), (float) (height - point.y()));
        }
        if (fill == null) {
            page.stroke();
        } else {
            page.closeAndFillAndStroke();
        }
    }

    private void label(Drawing.Label label) throws IOException {
        String text = font.printable(label.text());
        Matrix place = Matrix.getRotateInstance(
                label.upright() ? 0 : Math.PI / 2, (float) label.at().x(), (float)
                        (height - label.at().y()));
        place.translate((float) (-label.anchor() * font.width(text, label.size())), 0);
        page.setNonStrokingColor(color(Drawing.BLACK));
        page.beginText();
        page.setFont(embedded, (float) label.size());
        page.setTextMatrix(place);
        page.showText(text);
        page.endText();
    }

    private static PDColor color(String hex) {
        int rgb = Integer.decode(hex);
        return new PDColor(
                new float[] {(rgb >> 16) / 255f, (rgb >> 8 & 0xFF) / 255f, (rgb & 0xFF) / 255f}, PDDeviceRGB.INSTANCE);
    }
}
