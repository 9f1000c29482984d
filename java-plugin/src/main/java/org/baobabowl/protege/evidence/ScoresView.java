package org.baobabowl.protege.evidence;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import javax.swing.JButton;
import javax.swing.JComboBox;
import javax.swing.JComponent;
import javax.swing.JLabel;
import org.baobabowl.protege.Session;
import org.baobabowl.protege.model.Csv;
import org.baobabowl.protege.model.Fact;
import org.baobabowl.protege.model.Score;
import org.baobabowl.protege.model.Scores;
import org.baobabowl.protege.ui.BaobabView;
import org.baobabowl.protege.ui.Bar;
import org.baobabowl.protege.ui.Cell;
import org.baobabowl.protege.ui.Column;
import org.baobabowl.protege.ui.Export;
import org.baobabowl.protege.ui.Form;
import org.baobabowl.protege.ui.LongEdit;
import org.baobabowl.protege.ui.Numbers;
import org.baobabowl.protege.ui.Palette;
import org.baobabowl.protege.ui.Runner;
import org.baobabowl.protege.ui.Table;
import org.baobabowl.protege.ui.Widgets;
import org.semanticweb.owlapi.model.OWLObject;
import org.semanticweb.owlapi.model.OWLOntology;

/** Every score of the ontology and its imports, with the table that each came from. */
public final class ScoresView extends BaobabView {
    private static final String CSV_HEADER = "individual,class,property,object,probability";

    private final JLabel heading = Widgets.heading("");
    private final Table<Score> table = new Table<>();
    private final JButton remove =
            Widgets.button("Remove", "Remove the selected scores", () -> remove(table.selection()));
    private final JButton removeImport =
            Widgets.button("Remove an import…", "Remove the scores that one table brought", this::removeImport);
    private final JButton export =
            Widgets.button("Export CSV…", "Save the rows shown, as a table that can be imported", this::export);
    /** Apart from the view's own, whose message must outlast the listing that an edit causes. */
    private Runner lister;

    private List<Score> scores = List.of();

    @Override
    protected JComponent build() {
        lister = extraRunner();
        table.setColumns(List.of(
                new Column<>("Individual", score -> Cell.name(session, score.fact.subject)),
                new Column<>("Fact", score -> Cell.saying(session, score.fact)),
                new Column<>("From", score -> Cell.text(score.origin(), Palette.MUTED)),
                Column.bars("Score", score -> new Bar(score.probability), Column.POINT)));
        table.onSelection(() -> remove.setEnabled(table.getSelectedRowCount() > 0));
        table.onDoubleClick(score -> session.select(score.fact.subject));
        remove.setEnabled(false);
        return Widgets.stacked(Widgets.column(heading, table.filterField(3)), Widgets.scrolling(table), null);
    }

    @Override
    protected JComponent footer() {
        return Widgets.between(null, Widgets.row(remove, removeImport), export);
    }

    @Override
    protected void changed(Session.Event event) {
        table.renderAgain();
        if (event != Session.Event.RENDERING && event != Session.Event.PINS) {
            whenShowing(this::collect);
        }
    }

    private void collect() {
        Set<OWLOntology> closure = Set.copyOf(session.active().getImportsClosure());
        lister.perform(
                monitor -> {
                    List<Score> found = Scores.all(closure);
                    found.sort(Comparator.<Score, OWLObject>comparing(score -> score.fact.subject)
                            .thenComparing(score -> score.fact.target()));
                    return found;
                },
                this::display);
    }

    private void display(List<Score> found) {
        scores = found;
        heading.setText(Numbers.count(scores.size(), "score", "scores"));
        table.setRows(scores, score -> score.fact, "No scores. Import a table under Evidence.");
        export.setEnabled(!scores.isEmpty());
        removeImport.setEnabled(
                scores.stream().anyMatch(score -> !score.origin().isEmpty()));
    }

    private void removeImport() {
        Map<String, List<Score>> byOrigin = scores.stream()
                .filter(score -> !score.origin().isEmpty())
                .collect(Collectors.groupingBy(Score::origin));
        List<String> origins = new ArrayList<>(byOrigin.keySet());
        origins.sort(Comparator.comparing((String origin) -> origin.substring(origin.lastIndexOf(',') + 1))
                .thenComparing(Comparator.naturalOrder())
                .reversed());
        JComboBox<String> choice = Widgets.named(
                "Import",
                new JComboBox<>(origins.stream()
                        .map(origin ->
                                Numbers.count(byOrigin.get(origin).size(), "score", "scores") + " from " + origin)
                        .toArray(String[]::new)));
        JComponent content = Widgets.column(
                choice,
                Form.prose("Scores that you have changed since then stay, and so do the individuals and your decisions."
                        + " Scores that the import replaced do not come back."));
        if (new Form(this, "Remove an import", content, "Remove").confirmed()) {
            remove(byOrigin.get(origins.get(choice.getSelectedIndex())));
        }
    }

    private void remove(List<Score> gone) {
        List<Fact> facts = gone.stream().map(score -> score.fact).collect(Collectors.toList());
        runner.announce(
                new LongEdit<>(session, "Removing", facts, some -> Scores.remove(session.active(), some)).make(this)
                        ? "Removed " + Numbers.count(gone.size(), "score", "scores") + ". Edit > Undo takes that back."
                        : "Cancelled. Nothing was removed.");
    }

    private void export() {
        Export.save(
                runner.status,
                "scores",
                CSV_HEADER,
                table.shown(),
                score -> Csv.line(
                        Export.name(score.fact.subject),
                        Export.name(score.fact.type),
                        Export.name(score.fact.property),
                        Export.name(score.fact.object),
                        score.probability));
    }
}
