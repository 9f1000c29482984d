package org.baobabowl.protege.model;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.semanticweb.owlapi.model.OWLAxiom;

/**
 * Axioms as Python reads them, each starting a line, so that a line number in an answer names the editor's own axiom.
 * The text is written when first asked for, which is off the Swing thread.
 */
public final class Document {
    public final String name;
    private final String header;
    private final String footer;
    private final Iterable<? extends OWLAxiom> axioms;
    private final Function<OWLAxiom, String> writer;
    private final Map<Integer, OWLAxiom> byLine = new HashMap<>();
    private String text;

    /** An axiom that the writer turns into an empty string is left out. */
    Document(
            String name,
            String header,
            Iterable<? extends OWLAxiom> axioms,
            Function<OWLAxiom, String> writer,
            String footer) {
        this.name = name;
        this.header = header;
        this.axioms = axioms;
        this.writer = writer;
        this.footer = footer;
    }

    /** Sorted, so that the same axioms give the same text and Python's cache recognises them. */
    public synchronized String text() {
        if (text == null) {
            List<Map.Entry<String, OWLAxiom>> lines = new ArrayList<>();
            axioms.forEach(axiom -> lines.add(Map.entry(writer.apply(axiom), axiom)));
            lines.removeIf(line -> line.getKey().isEmpty());
            lines.sort(Map.Entry.comparingByKey());
            StringBuilder written = new StringBuilder(header).append('\n');
            int number = 1 + height(header);
            for (Map.Entry<String, OWLAxiom> line : lines) {
                byLine.put(number, line.getValue());
                written.append(line.getKey()).append('\n');
                number += height(line.getKey());
            }
            text = written.append(footer).toString();
        }
        return text;
    }

    synchronized Optional<OWLAxiom> axiomAt(Integer line) {
        return Optional.ofNullable(byLine.get(line));
    }

    private static int height(String text) {
        int lines = 1;
        for (int at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) {
            lines++;
        }
        return lines;
    }
}
