package org.baobabowl.protege.explanation;

import java.awt.BorderLayout;
import javax.swing.JPanel;
import org.baobabowl.protege.Session;
import org.baobabowl.protege.model.Snapshot;
import org.baobabowl.protege.model.Syntax;
import org.baobabowl.protege.service.Answer;
import org.baobabowl.protege.service.Problem;
import org.baobabowl.protege.service.Request;
import org.baobabowl.protege.ui.Numbers;
import org.baobabowl.protege.ui.Report;
import org.baobabowl.protege.ui.Runner;
import org.baobabowl.protege.ui.Widgets;
import org.semanticweb.owlapi.model.OWLAxiom;

/** One kind of explanation. It is asked for when first shown, and after that only at the user's word. */
abstract class Page<T extends Answer> extends JPanel {
    private static final int FIRST_LIMIT = 10;
    private static final int GROWTH = 10;

    protected final Session session;
    /** Null stands for the inconsistency of the ontology. */
    protected final OWLAxiom statement;
    final Report report;
    final Runner runner;
    private int limit = FIRST_LIMIT;
    private boolean asked;

    Page(Session session, OWLAxiom statement, String title) {
        super(new BorderLayout());
        this.session = session;
        this.statement = statement;
        report = new Report(session);
        runner = new Runner(session, "Stop", current -> {});
        setName(title);
        add(Widgets.scrolling(report));
        add(runner.status, BorderLayout.SOUTH);
    }

    protected abstract Request<T> request() throws Problem;

    /** Writes the answer to the report, which is empty. While it is not final, more may follow. */
    protected abstract void write(T answer, Snapshot snapshot, boolean isFinal);

    protected abstract boolean isComplete(T answer);

    final void open() {
        if (!asked) {
            asked = true;
            ask();
        }
    }

    private void ask() {
        runner.ask(
                () -> request().with("axiom", statement == null ? null : Syntax.functional().apply(statement)).with("limit", limit),
                (some, snapshot) -> show(some, snapshot, false),
                (all, snapshot) -> {
                    show(all, snapshot, true);
                    if (isComplete(all)) {
                        runner.status.say("Complete, in " + Numbers.seconds(all.seconds) + ".");
                    } else {
                        runner.status.warn("There may be more.", "Find more", () -> {
                            limit *= GROWTH;
                            ask();
                        });
                    }
                });
    }

    private void show(T answer, Snapshot snapshot, boolean isFinal) {
        report.clear();
        write(answer, snapshot, isFinal);
        report.remarks(answer, snapshot);
    }
}
