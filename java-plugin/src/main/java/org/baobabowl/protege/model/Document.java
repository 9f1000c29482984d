package org.baobabowl.protege.model;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.semanticweb.owlapi.model.OWLAxiom;

/**
 * Axioms as Python reads them, each starting a line, so that a line number in an answer names the editor's own axiom.
 * They are written when first asked for, which is off the Swing thread.
 */
public final class Document {
    public final String name;
    private final String header;
    private final String footer;
    private final Set<? extends OWLAxiom> axioms;
    private final Function<OWLAxiom, String> writer;
    /** At first those of an earlier version, which saves writing and sorting most of them again. */
    private volatile List<Map.Entry<String, OWLAxiom>> lines = List.of();

    private volatile int[] lineNumbers = {};

    /** An axiom that the writer turns into an empty string is left out. */
    Document(
            String name,
            String header,
            Set<? extends OWLAxiom> axioms,
            Function<OWLAxiom, String> writer,
            String footer) {
        this.name = name;
        this.header = header;
        this.axioms = axioms;
        this.writer = writer;
        this.footer = footer;
    }

    /** The earlier version may be null. */
    Document succeeding(Document earlier) {
        lines = earlier == null ? List.of() : earlier.lines;
        return this;
    }

    /** Sorted, so that the same axioms give the same text and Python's cache recognises them. */
    public synchronized String text() {
        Set<OWLAxiom> unwritten = new HashSet<>(axioms);
        List<Map.Entry<String, OWLAxiom>> current = new ArrayList<>(lines);
        current.removeIf(line -> !unwritten.remove(line.getValue()));
        unwritten.forEach(axiom -> current.add(Map.entry(writer.apply(axiom), axiom)));
        current.removeIf(line -> line.getKey().isEmpty());
        current.sort(Map.Entry.comparingByKey());

        StringBuilder text = new StringBuilder(header).append('\n');
        int[] numbers = new int[current.size()];
        int number = 1 + height(header);
        for (int i = 0; i < numbers.length; i++) {
            numbers[i] = number;
            text.append(current.get(i).getKey()).append('\n');
            number += height(current.get(i).getKey());
        }
        lines = current;
        lineNumbers = numbers;
        return text.append(footer).toString();
    }

    Optional<OWLAxiom> axiomAt(Integer line) {
        int place = line == null ? -1 : Arrays.binarySearch(lineNumbers, line);
        return place < 0 ? Optional.empty() : Optional.of(lines.get(place).getValue());
    }

    private static int height(String text) {
        int height = 1;
        for (int at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) {
            height++;
        }
        return height;
    }
}
