package org.baobabowl.protege.evidence;

import java.io.File;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.baobabowl.protege.Session;
import org.baobabowl.protege.model.Fact;
import org.baobabowl.protege.model.Scores;
import org.baobabowl.protege.model.StandIn;
import org.baobabowl.protege.service.Atom;
import org.baobabowl.protege.ui.Form;
import org.baobabowl.protege.ui.LongEdit;
import org.baobabowl.protege.ui.Numbers;
import org.baobabowl.protege.ui.Runner;
import org.semanticweb.owlapi.model.AddAxiom;
import org.semanticweb.owlapi.model.IRI;
import org.semanticweb.owlapi.model.OWLOntology;
import org.semanticweb.owlapi.model.OWLOntologyChange;

/** Has Python read a score table, shows what matched and what did not, and imports it as one undo step. */
final class TableImport {
    private final Session session;
    private final Runner runner;

    TableImport(Session session, Runner runner) {
        this.session = session;
        this.runner = runner;
    }

    void begin() {
        Form.tableToRead(runner.status, "Import a score table")
                .ifPresent(file -> runner.ask(
                        () -> PreviewPanel.request(session, file), (preview, snapshot) -> offer(file, preview)));
    }

    private void offer(File file, Preview first) {
        runner.reset();
        PreviewPanel panel = new PreviewPanel(session, file, first);
        boolean confirmed = new Form(runner.status, "Import scores", panel, "Import")
                .checking(panel::fault)
                .confirmed();
        panel.close();
        if (confirmed) {
            store(file.getName(), panel.preview().rows);
        }
    }

    private void store(String table, List<Preview.Row> rows) {
        String origin = Scores.origin(table);
        if (!new LongEdit<>(session, "Importing", byIndividual(rows), some -> changes(some, origin))
                .make(runner.status)) {
            runner.announce("Cancelled. Nothing was imported.");
            return;
        }
        runner.announce("Imported " + Numbers.count(rows.size(), "score", "scores") + " from " + table + ".");
        var selection = session.kit().getOWLWorkspace().getOWLSelectionModel();
        if (selection.getLastSelectedIndividual() == null) {
            selection.setSelectedObject(null); // or Protégé takes one that an undo removed as selected still
            session.select(rows.get(0).fact().subject);
        }
    }

    /** A slice looks through all the scores of its individuals, so it should have few. */
    private static List<Preview.Row> byIndividual(List<Preview.Row> rows) {
        return rows.stream().collect(Collectors.groupingBy(row -> row.individual)).values().stream()
                .flatMap(List::stream)
                .collect(Collectors.toList());
    }

    private List<OWLOntologyChange> changes(List<Preview.Row> rows, String origin) {
        Map<Fact, Double> probabilities = rows.stream().collect(Collectors.toMap(Atom::fact, row -> row.probability));
        List<OWLOntologyChange> changes = Scores.set(session.active(), probabilities, origin);
        changes.addAll(labels(rows));
        return changes;
    }

    private List<OWLOntologyChange> labels(List<Preview.Row> rows) {
        OWLOntology active = session.active();
        return rows.stream()
                .filter(row -> row.expression != null)
                .filter(row -> active.getAnnotationAssertionAxioms(IRI.create(row.type))
                        .isEmpty())
                .map(row -> StandIn.label(Fact.type(row.type), row.expression))
                .distinct()
                .map(label -> new AddAxiom(active, label))
                .collect(Collectors.toList());
    }
}
