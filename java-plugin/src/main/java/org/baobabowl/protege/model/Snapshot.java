package org.baobabowl.protege.model;

import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.baobabowl.protege.service.Answer;
import org.semanticweb.owlapi.model.OWLAxiom;

/** The imports closure at one moment, unsaved edits included. Scores stand apart, so that a new one costs no parsing. */
public final class Snapshot {
    public final List<Document> ontologies;
    public final List<Document> scores;

    Snapshot(List<Document> ontologies, List<Document> scores) {
        this.ontologies = ontologies;
        this.scores = scores;
    }

    public List<Document> documents() {
        return Stream.concat(ontologies.stream(), scores.stream()).collect(Collectors.toList());
    }

    /** What a citation says, as an OWL axiom. For a score, that is the fact as it is cited, not its annotation. */
    public Optional<OWLAxiom> statement(Answer.Cited cited) {
        return axiomAt(cited.source, cited.line)
                .filter(OWLAxiom::isLogicalAxiom)
                .or(() -> Syntax.axiom(cited.functional));
    }

    public Optional<OWLAxiom> axiomAt(String document, Integer line) {
        return documents().stream()
                .filter(d -> d.name.equals(document))
                .findFirst()
                .flatMap(d -> d.axiomAt(line));
    }
}
