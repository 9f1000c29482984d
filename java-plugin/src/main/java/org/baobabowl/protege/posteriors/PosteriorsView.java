package org.baobabowl.protege.posteriors;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import javax.swing.JButton;
import javax.swing.JCheckBox;
import javax.swing.JComponent;
import org.baobabowl.protege.Session;
import org.baobabowl.protege.explanation.WhyWindow;
import org.baobabowl.protege.model.Snapshot;
import org.baobabowl.protege.model.Syntax;
import org.baobabowl.protege.posteriors.QueryAnswer.State;
import org.baobabowl.protege.service.Wording;
import org.baobabowl.protege.ui.BaobabView;
import org.baobabowl.protege.ui.Cell;
import org.baobabowl.protege.ui.Column;
import org.baobabowl.protege.ui.Export;
import org.baobabowl.protege.ui.Numbers;
import org.baobabowl.protege.ui.PinsPanel;
import org.baobabowl.protege.ui.Runner;
import org.baobabowl.protege.ui.Table;
import org.baobabowl.protege.ui.Widgets;
import org.semanticweb.owlapi.model.OWLClassExpression;
import org.semanticweb.owlapi.model.OWLNamedIndividual;
import org.semanticweb.owlapi.model.OWLObject;

/** How probable the classes of an individual are, or the individuals of a class. */
public final class PosteriorsView extends BaobabView {
    /** Four times as long halves the error that sampling aims for, which is the usual one up to a minute. */
    private static final int LONGER = 4, USUAL_SECONDS = 60;

    private final Table<Posterior> table = new Table<>();
    private final JCheckBox undetermined = new JCheckBox("Show undetermined");
    private final JCheckBox ruledOut = Widgets.named("Show ruled out", new JCheckBox("Show ruled out"));
    private final JButton pinTrue = Widgets.button("True", "Suppose that the selected fact holds", () -> pin(true));
    private final JButton pinFalse = Widgets.button("False", "Suppose that it does not", () -> pin(false));
    private final JButton export = Widgets.button("Export CSV…", "Save the rows shown", this::export);
    private SubjectPanel subjects;
    /** Apart from the view's own, so that a change of selection does not drop the writing. */
    private Runner writer;

    private PinsPanel pins;
    private OWLObject subject;
    private List<Posterior> rows = List.of();
    private Set<Posterior> specific = Set.of();
    private boolean byIndividual;
    private State state;
    private boolean exact;

    @Override
    protected JComponent build() {
        subjects = new SubjectPanel(session, runner.status, this::subjectChanged);
        pins = new PinsPanel(session);
        writer = extraRunner();
        ruledOut.setToolTipText("Also list the unscored facts that cannot hold");
        ruledOut.setOpaque(false);
        ruledOut.addActionListener(event -> showRows());
        undetermined.setToolTipText("Also list what the evidence leaves wholly open, from 0 to 1");
        undetermined.setOpaque(false);
        undetermined.addActionListener(event -> showRows());
        table.onSelection(this::rowsSelected);
        table.setLeading(row -> specific.contains(row));
        table.onDoubleClick(row -> session.select(byIndividual ? row.fact.target() : row.fact.subject));
        return Widgets.stacked(
                Widgets.column(
                        subjects,
                        Widgets.between(null, table.filterField(1), Widgets.row(ruledOut, undetermined)),
                        pins),
                Widgets.scrolling(table),
                null);
    }

    @Override
    protected JComponent footer() {
        JButton writeBack = Widgets.button(
                "Write back…",
                "Store posteriors or the most probable world in the ontology",
                () -> new WriteBack(session, writer, selectedIndividual()).begin());
        rowsSelected();
        return Widgets.between(
                null,
                Widgets.row(Widgets.label("What if the selected fact is"), pinTrue, pinFalse),
                Widgets.row(export, writeBack));
    }

    @Override
    protected void changed(Session.Event event) {
        pins.refresh();
        subjects.refresh();
        table.renderAgain();
        if (event == Session.Event.AXIOMS && Objects.equals(subject, subjects.subject())) {
            runner.markStale();
        } else if (event == Session.Event.ONTOLOGY) {
            subject = null;
            subjects.followSelection(true);
        } else if (event != Session.Event.RENDERING) {
            turnTo(subjects.subject());
        }
    }

    @Override
    protected void selectionChanged() {
        subjects.followSelection(isInSight());
    }

    @Override
    protected void setCurrent(boolean current) {
        table.setCurrent(current);
        export.setEnabled(current);
    }

    private void subjectChanged() {
        if (subject == null || !subject.equals(subjects.subject())) {
            turnTo(subjects.subject());
        }
    }

    private void turnTo(OWLObject next) {
        if (next == null || !next.equals(subject)) {
            setColumns(subjects.mode() == SubjectPanel.Mode.INDIVIDUAL, State.FINISHED);
            rows = List.of();
            table.setRows(rows, next == null ? subjects.mode().hint : "");
            export.setEnabled(false);
        }
        subject = next;
        whenShowing(next == null ? runner::reset : () -> ask(next, null));
    }

    /** With null, there is no time limit, and an estimate has the usual error. */
    private void ask(OWLObject about, Double seconds) {
        double longer = LONGER * (seconds == null ? USUAL_SECONDS : seconds);
        runner.ask(
                () -> session.whatIf("query", QueryAnswer.class)
                        .with(byIndividual ? "individuals" : "classes", List.of(Syntax.manchester(about)))
                        .with("timeout", seconds),
                (answer, snapshot) -> answered(answer, snapshot, longer));
    }

    private void setColumns(boolean individual, State reached) {
        if (table.getColumnCount() > 0 && byIndividual == individual && state == reached) {
            return;
        }
        byIndividual = individual;
        state = reached;
        List<Column<Posterior>> columns = new ArrayList<>(List.of(
                new Column<>(individual ? "Class" : "Individual", this::name),
                new Column<Posterior>("Score", row -> Cell.probability(row.score)).fitting(">0.999")));
        columns.add(Column.bars(
                "Posterior", Posterior::bar, state == State.FINISHED ? Column.INTERVAL : Column.UNFINISHED));
        if (state == State.ESTIMATED) {
            columns.add(new Column<>("Certified range", Posterior::range).fitting(Column.INTERVAL));
        }
        columns.add(new Column<Posterior>("Change", row -> Cell.change(row.change())).fitting("+0.000"));
        columns.add(Column.links("", "why?", row -> WhyWindow.open(session, row.fact.axiom(row.upper > 0))));
        table.setColumns(columns);
    }

    private Cell name(Posterior row) {
        return byIndividual ? Cell.saying(session, row.fact) : Cell.name(session, row.fact.subject);
    }

    private void answered(QueryAnswer answer, Snapshot snapshot, double longer) {
        exact = answer.exact;
        rows = byIndividual ? answer.posteriors() : answer.posteriors((OWLClassExpression) subject);
        specific = byIndividual ? Specific.among(rows, session.model()) : Set.of();
        rows.sort(Comparator.<Posterior, Boolean>comparing(specific::contains)
                .thenComparing(Posterior::bar)
                .reversed());
        setColumns(byIndividual, answer.state());
        showRows();
        String notes = conflict(answer) + Wording.lines(answer.notes);
        if (!answer.consistent) {
            WhyWindow.offerForInconsistency(session, runner.status);
        } else if (!answer.complete) {
            String label = "Narrow, up to " + Math.round(longer / 60) + " min";
            runner.status.warn(answer.unfinished() + notes, label, () -> ask(subject, longer));
        } else if (!answer.exact) {
            WhyWindow.offerRemarks(session, runner.status, "only the 0s and 1s are sure." + notes, answer, snapshot);
        } else {
            runner.status.say("Exact. " + (answer.reused ? "Circuit reused" : "Compiled") + ", "
                    + Numbers.seconds(answer.seconds) + "." + notes);
        }
    }

    /** How surprising the selected individual's scores are to the ontology, unless that is near 0. */
    private String conflict(QueryAnswer answer) {
        String selected = subject instanceof OWLNamedIndividual
                ? ((OWLNamedIndividual) subject).getIRI().toString()
                : null;
        return answer.conflicts.stream()
                .filter(each -> each.individual.equals(selected))
                .map(each -> String.format(
                        Locale.ROOT,
                        " Conflict of the scores with the ontology: %s%.3g nats.",
                        answer.complete ? "" : "about ",
                        each.conflict))
                .collect(Collectors.joining());
    }

    private void showRows() {
        boolean all = subjects.mode() == SubjectPanel.Mode.EXPRESSION;
        long folded = rows.stream().filter(Posterior::isRuledOut).count();
        ruledOut.setText(folded == 0 ? "Show ruled out" : "Show " + Numbers.count(folded) + " ruled out");
        List<Posterior> shown = rows.stream()
                .filter(row -> all || undetermined.isSelected() || !row.isUndetermined())
                .filter(row -> all || ruledOut.isSelected() || !row.isRuledOut())
                .collect(Collectors.toList());
        table.setRows(
                shown,
                row -> row.fact,
                subject == null
                        ? subjects.mode().hint
                        : rows.isEmpty() ? "" : "Every row is undetermined or ruled out.");
    }

    private void rowsSelected() {
        pinTrue.setEnabled(table.getSelectedRowCount() > 0);
        pinFalse.setEnabled(table.getSelectedRowCount() > 0);
    }

    private void pin(boolean holds) {
        session.pin(table.selection().stream().map(row -> row.fact).collect(Collectors.toList()), holds);
    }

    private void export() {
        Export.save(runner.status, "posteriors", Posterior.CSV_HEADER, table.shown(), row -> row.csv(session, exact));
    }
}
