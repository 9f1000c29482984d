package org.baobabowl.protege.review;

import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import javax.swing.JButton;
import javax.swing.JComponent;
import javax.swing.JLabel;
import javax.swing.JToggleButton;
import org.baobabowl.protege.Session;
import org.baobabowl.protege.explanation.WhyWindow;
import org.baobabowl.protege.model.Fact;
import org.baobabowl.protege.model.Scores;
import org.baobabowl.protege.model.Snapshot;
import org.baobabowl.protege.posteriors.Posterior;
import org.baobabowl.protege.service.Wording;
import org.baobabowl.protege.ui.BaobabView;
import org.baobabowl.protege.ui.Cell;
import org.baobabowl.protege.ui.Column;
import org.baobabowl.protege.ui.Numbers;
import org.baobabowl.protege.ui.Palette;
import org.baobabowl.protege.ui.Table;
import org.baobabowl.protege.ui.Widgets;
import org.semanticweb.owlapi.model.OWLNamedIndividual;

/** The scores of all individuals that await a decision, the most conflicting or the most doubtful first. */
public final class ReviewView extends BaobabView {
    private static final int NAMED = 5;

    private final JLabel heading = Widgets.heading("");
    private final JToggleButton byConflict = Widgets.toggle(
            "Conflict", "First a row for each individual whose scores are at odds with the ontology", this::showRows);
    private final JToggleButton byDoubt =
            Widgets.toggle("Doubt", "First the posteriors nearest to one half", this::showRows);
    private final Table<Posterior> table = new Table<>();
    private final JButton accept = Widgets.button("Accept (A)", "Assert the selected facts", () -> decide(true));
    private final JButton reject = Widgets.button("Reject (R)", "Assert that they do not hold", () -> decide(false));
    private final JButton why = Widgets.button("Why? (W)", "Explain the selected fact", this::explain);
    private final JButton threshold = Widgets.button(
            "By threshold… (T)",
            "Accept or reject all the rows shown that lie beyond a threshold",
            this::decideByThreshold);
    /** Those that the agenda on the screen does not know of yet. */
    private final Set<Fact> decided = new HashSet<>();

    private ClashPanel clash;
    private Decider decider;
    private Agenda agenda;
    private Snapshot snapshot;
    private boolean complete = true;
    /** The row whose individual was last selected in Protégé, so that a new answer does not select it again. */
    private Fact followed;

    @Override
    protected JComponent build() {
        clash = new ClashPanel(session);
        decider = new Decider(session, extraRunner(), this::settled);
        Widgets.exclusive(byConflict, byDoubt);
        byConflict.setSelected(true);
        threshold.setEnabled(false);
        setColumns();
        table.onSelection(this::rowsSelected);
        table.onDoubleClick(row -> explain());
        table.onKey("A", () -> accept.doClick(0));
        table.onKey("R", () -> reject.doClick(0));
        table.onKey("W", () -> why.doClick(0));
        table.onKey("T", () -> threshold.doClick(0));
        return Widgets.stacked(
                Widgets.column(
                        Widgets.between(null, heading, Widgets.row(Widgets.label("By"), byConflict, byDoubt)),
                        table.filterField(2)),
                Widgets.scrolling(table),
                clash);
    }

    @Override
    protected JComponent footer() {
        return Widgets.between(null, Widgets.row(accept, reject, threshold), why);
    }

    @Override
    protected void changed(Session.Event event) {
        table.renderAgain();
        if (event == Session.Event.ONTOLOGY) {
            agenda = null;
            decider.forget();
            showRows();
        }
        if (event == Session.Event.AXIOMS && agenda != null && isShowing()) {
            runner.markStale();
        } else if (event != Session.Event.RENDERING && event != Session.Event.PINS) {
            whenShowing(this::ask);
        }
    }

    /** An ontology that is only being looked at starts no Python. */
    private void ask() {
        if (Scores.mayExist(session.active())) {
            runner.ask(() -> session.request("review", Agenda.class), this::answered);
        } else {
            runner.reset();
            agenda = null;
            showRows();
        }
    }

    @Override
    protected void setCurrent(boolean current) {
        table.setCurrent(current);
        threshold.setEnabled(current);
    }

    private void setColumns() {
        table.setColumns(List.of(
                new Column<>("Individual", row -> Cell.name(session, row.fact.subject)),
                new Column<>("Fact", row -> Cell.saying(session, row.fact)),
                new Column<Posterior>("Score", row -> Cell.probability(row.score)).fitting(Column.POINT),
                Column.bars("Posterior", Posterior::bar, complete ? Column.POINT : Column.UNFINISHED),
                new Column<>("Conflict", this::conflict).fitting("certain"),
                new Column<>("Clashes with", this::remark).wide()));
    }

    private Cell conflict(Posterior row) {
        Agenda.Finding finding = agenda.at(row);
        if (finding == null) {
            return Cell.probability(null);
        }
        return finding.conflict == null
                ? Cell.number(Double.POSITIVE_INFINITY, "certain")
                : Cell.number(
                        finding.conflict,
                        finding.conflict < 0.0005 ? "<0.001" : String.format(Locale.ROOT, "%.3f", finding.conflict));
    }

    private Cell remark(Posterior row) {
        Boolean holds = decider.waitsToHold(row.fact);
        if (holds != null) {
            return Cell.text(holds ? "Accepting…" : "Rejecting…", Palette.LINK);
        }
        Agenda.Finding finding = agenda.at(row);
        String subject = session.rendering(row.fact.subject) + " Type ";
        return Cell.text(
                finding == null || finding.clash == null
                        ? ""
                        : finding.clash.stream()
                                .filter(premise -> !premise.isScoreOf(row.fact, snapshot))
                                .map(premise -> premise.brief(session, snapshot).replace(subject, ""))
                                .collect(Collectors.joining("; ")));
    }

    private void answered(Agenda answer, Snapshot asked) {
        agenda = answer;
        snapshot = asked;
        decided.clear();
        if (complete != answer.complete) {
            complete = answer.complete;
            setColumns();
        }
        showRows();
        List<OWLNamedIndividual> aside = answer.setAside();
        String notes = Wording.lines(answer.notes);
        if (!aside.isEmpty()) {
            notes = "\nCertain scores clash for "
                    + aside.stream().limit(NAMED).map(session::rendering).collect(Collectors.joining(", "))
                    + (aside.size() > NAMED ? " and " + Numbers.count(aside.size() - NAMED) + " more" : "")
                    + ". The other rows are answered without those scores." + notes;
        }
        if (!answer.consistent) {
            WhyWindow.offerForInconsistency(session, runner.status);
        } else if (!answer.complete) {
            runner.status.warn(answer.unfinished() + notes, null, null);
        } else if (!answer.exact) {
            WhyWindow.offerRemarks(session, runner.status, "only the 0s and 1s are sure." + notes, answer, asked);
        } else if (!aside.isEmpty()) {
            runner.status.warn(notes.strip(), null, null);
        } else {
            runner.status.say("Exact, in " + Numbers.seconds(answer.seconds) + "." + notes);
        }
    }

    private void showRows() {
        int place = table.getSelectedRow();
        List<Posterior> rows = agenda == null
                ? List.of()
                : (byDoubt.isSelected() ? agenda.byDoubt : agenda.byConflict)
                        .stream().filter(row -> !decided.contains(row.fact)).collect(Collectors.toList());
        heading.setText(
                agenda == null || !agenda.consistent
                        ? "Review"
                        : Numbers.count(rows.size(), "open score", "open scores") + ", "
                                + Numbers.count(agenda.inConflict(), "individual", "individuals") + " in conflict");
        table.setRows(
                rows,
                row -> row.fact,
                agenda != null
                        ? (agenda.consistent ? "No score awaits a decision." : "")
                        : Scores.mayExist(session.active()) ? "" : "Import a table of scores under Evidence.");
        if (place >= 0 && table.getSelectedRowCount() == 0) {
            moveTo(place);
        }
        rowsSelected();
    }

    private void rowsSelected() {
        int count = table.getSelectedRowCount();
        accept.setEnabled(count > 0);
        reject.setEnabled(count > 0);
        why.setEnabled(count == 1);
        if (count != 1) {
            clash.clear();
            return;
        }
        Posterior row = table.at(table.getSelectedRow());
        clash.describe(row.fact.subject, agenda.about(row), snapshot);
        if (isShowing() && !row.fact.equals(followed)) {
            followed = row.fact;
            session.select(row.fact.subject);
        }
    }

    private void moveTo(int row) {
        if (table.getRowCount() > 0) {
            table.changeSelection(Math.min(row, table.getRowCount() - 1), 0, false, false);
        }
    }

    private void decide(boolean accepts) {
        int next = table.getSelectionModel().getMaxSelectionIndex() + 1;
        decider.decide(table.selection(), accepts);
        table.renderAgain();
        moveTo(next);
        table.requestFocusInWindow();
    }

    private void decideByThreshold() {
        new Threshold(table.shown()).ask(this, decider::decide);
        table.renderAgain();
    }

    private void settled(Set<Fact> facts) {
        decided.addAll(facts);
        showRows();
    }

    private void explain() {
        Posterior row = table.at(table.getSelectedRow());
        WhyWindow.open(session, row.fact.axiom(row.upper > 0));
    }
}
