package org.baobabowl.protege.explanation;

import java.util.List;
import org.baobabowl.protege.Session;
import org.baobabowl.protege.model.Snapshot;
import org.baobabowl.protege.service.Answer;
import org.baobabowl.protege.service.Problem;
import org.baobabowl.protege.service.Request;
import org.baobabowl.protege.ui.Palette;
import org.semanticweb.owlapi.model.OWLAxiom;

/** The minimal sets of axioms that entail the statement. */
final class JustificationsPage extends Page<JustificationsPage.Explained> {
    static final class Explained extends Answer {
        List<List<String>> justifications;
        boolean complete;
    }

    JustificationsPage(Session session, OWLAxiom statement) {
        super(session, statement, "Justifications");
    }

    @Override
    protected Request<Explained> request() throws Problem {
        return session.whatIf("explain", Explained.class);
    }

    @Override
    protected void write(Explained answer, Snapshot snapshot, boolean isFinal) {
        int number = 0;
        for (List<String> axioms : answer.justifications) {
            report.list("Justification " + ++number, axioms, axiom -> report.text(axiom, Palette.TEXT));
        }
    }

    @Override
    protected boolean isComplete(Explained answer) {
        return answer.complete;
    }
}
