package io.reachbench.harness.report.figure;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.util.Objects;
import java.util.stream.Collectors;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;

/** Writes a drawing as SVG. Its text stays text, so that it can be edited. */
final class SvgWriter {
    private final XMLStreamWriter xml;

    private SvgWriter(XMLStreamWriter xml) {
        this.xml = xml;
    }

    static void write(Chart chart, Drawing drawing, OutputStream out) throws IOException {
        try {
            XMLStreamWriter xml = XMLOutputFactory.newDefaultFactory().createXMLStreamWriter(out, UTF_8.name());
            new SvgWriter(xml).document(chart, drawing);
            xml.close();
        } catch (XMLStreamException e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    private void document(Chart chart, Drawing drawing) throws XMLStreamException {
        xml.writeStartDocument(UTF_8.name(), "1.0");
        xml.writeComment(" " + FigureSet.SIGNATURE + " ");
        xml.writeStartElement("svg");
        xml.writeDefaultNamespace("http://www.w3.org/2000/svg");
        xml.writeAttribute("width", number(drawing.width) + "pt");
        xml.writeAttribute("height", number(drawing.height) + "pt");
        xml.writeAttribute("viewBox", "0 0 " + number(drawing.width) + " " + number(drawing.height));
        xml.writeAttribute("font-family", "Helvetica, Arial, 'Liberation Sans', sans-serif");
        xml.writeAttribute("stroke-linejoin", "round");
        xml.writeStartElement("title");
        endWith(chart.title());
        xml.writeStartElement("desc");
        endWith(String.join(" ", chart.notes()));
        xml.writeEmptyElement("rect");
        xml.writeAttribute("width", "100%");
        xml.writeAttribute("height", "100%");
        xml.writeAttribute("fill", Drawing.WHITE);
        for (Drawing.Shape shape : drawing.shapes) {
            xml.writeCharacters("\n");
            if (shape instanceof Drawing.Label label) {
                label(label);
            } else {
                outline((Drawing.Outline) shape);
            }
        }
        xml.writeEndDocument();
    }

    private void outline(Drawing.Outline outline) throws XMLStreamException {
        xml.writeEmptyElement(outline.fill() == null ? "polyline" : "polygon");
        xml.writeAttribute(
                "points", outline.points().stream().map(SvgWriter::point).collect(Collectors.joining(" ")));
        xml.writeAttribute("fill", Objects.requireNonNullElse(outline.fill(), "none"));
        Drawing.Stroke stroke = outline.stroke();
        xml.writeAttribute("stroke", stroke.color());
        xml.writeAttribute("stroke-width", number(stroke.width()));
        if (!stroke.dash().isEmpty()) {
            xml.writeAttribute(
                    "stroke-dasharray",
                    stroke.dash().stream().map(SvgWriter::number).collect(Collectors.joining(" ")));
        }
    }

    private void label(Drawing.Label label) throws XMLStreamException {
        xml.writeStartElement("text");
        xml.writeAttribute(
                "transform", "translate(" + point(label.at()) + ")" + (label.upright() ? "" : " rotate(-90)"));
        xml.writeAttribute("font-size", number(label.size()));
        xml.writeAttribute("text-anchor", label.anchor() == 0 ? "start" : label.anchor() == 1 ? "end" : "middle");
        endWith(label.text());
    }

    /** XML has no place for control characters, or for half a surrogate pair. */
    private void endWith(String text) throws XMLStreamException {
        xml.writeCharacters(text.replaceAll("[\\p{Cc}\\p{Cs}\\x{FFFE}\\x{FFFF}]", " "));
        xml.writeEndElement();
    }

    private static String point(Drawing.At point) {
        return number(point.x()) + "," + number(point.y());
    }

    private static String number(double value) {
        return BigDecimal.valueOf(Math.round(100 * value), 2)
                .stripTrailingZeros()
                .toPlainString();
    }
}
