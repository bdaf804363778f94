package io.reachbench.harness.report.figure;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.apache.fontbox.ttf.CmapLookup;
import org.apache.fontbox.ttf.TTFParser;
import org.apache.fontbox.ttf.TrueTypeFont;
import org.apache.pdfbox.io.RandomAccessReadBuffer;
import org.apache.pdfbox.pdmodel.PDDocument;

/** Liberation Sans, which comes with PDFBox and has the widths of Helvetica and Arial. */
final class Typeface implements Closeable {
    private static final String FILE = "/org/apache/pdfbox/resources/ttf/LiberationSans-Regular.ttf";

    final TrueTypeFont font;

    private final CmapLookup glyphs;

    Typeface() throws IOException {
        try (InputStream in = Objects.requireNonNull(PDDocument.class.getResourceAsStream(FILE))) {
            font = new TTFParser().parse(new RandomAccessReadBuffer(in));
        }
        // A ligature would be narrower than the letters that were measured.
        font.setEnableGsub(false);
        glyphs = font.getUnicodeCmapLookup();
    }

    /** The text with a question mark for each character that the font lacks. It has Latin, Greek and Cyrillic. */
    String printable(String text) {
        return text.codePoints()
                .mapToObj(each -> glyphs.getGlyphId(each) == 0 ? "?" : Character.toString(each))
                .collect(Collectors.joining());
    }

    /** A character that the font lacks counts as a square, as most of them are in an SVG viewer's font. */
    double width(String text, double size) {
        try {
            double units = 0;
            for (int glyph : text.codePoints().map(glyphs::getGlyphId).toArray()) {
                units += glyph == 0 ? font.getUnitsPerEm() : font.getAdvanceWidth(glyph);
            }
            return size * units / font.getUnitsPerEm();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    double widest(List<String> lines, double size) {
        return lines.stream().mapToDouble(line -> width(line, size)).max().orElse(0);
    }

    /** Breaks at line ends, after spaces and colons, and within a word only if that alone is too long. */
    List<String> wrap(String text, double size, double room) {
        List<String> lines = new ArrayList<>();
        for (String paragraph : text.lines().toList()) {
            String line = "";
            for (String word : words(paragraph)) {
                for (String piece : pieces(word, size, room)) {
                    if (!line.isEmpty() && width((line + piece).strip(), size) > room) {
                        lines.add(line.strip());
                        line = "";
                    }
                    line += piece;
                }
            }
            lines.add(line.strip());
        }
        return lines;
    }

    /** A word that is too long breaks after its punctuation if that is enough, and otherwise at any letter. */
    private List<String> pieces(String word, double size, double room) {
        if (width(word.strip(), size) <= room) {
            return List.of(word);
        }
        List<String> parts = List.of(word.split("(?<=[-=,/_])"));
        return parts.size() == 1
                ? word.codePoints().mapToObj(Character::toString).toList()
                : parts.stream()
                        .flatMap(part -> pieces(part, size, room).stream())
                        .toList();
    }

    static List<String> words(String text) {
        return List.of(text.replaceAll("\\p{Cc}", " ").split("(?<=[ :])", -1));
    }

    @Override
    public void close() throws IOException {
        font.close();
    }
}
