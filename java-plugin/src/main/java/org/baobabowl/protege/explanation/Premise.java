package org.baobabowl.protege.explanation;

import java.util.Map;
import org.baobabowl.protege.model.Snapshot;
import org.baobabowl.protege.service.Answer;
import org.baobabowl.protege.service.Wording;
import org.baobabowl.protege.ui.Numbers;
import org.baobabowl.protege.ui.Report;

/** An axiom or an uncertain fact that an explanation rests on. */
final class Premise extends Answer.Cited {
    private static final Map<String, String> ORIGINS =
            Map.of("given", "pinned", "uncertain", "uncertain", "score", "scored", "family", "family");

    String kind = "axiom";
    Double probability;

    /** The statement, and after it where it comes from, unless that is the only ontology there is. */
    void write(Report report, Snapshot snapshot) {
        report.cited(this, snapshot);
        String origin = ORIGINS.getOrDefault(kind, "");
        if (kind.equals("assumption")) {
            origin = "assumed by " + Wording.controls(source);
        } else if (kind.equals("axiom") && snapshot.ontologies.size() > 1) {
            origin = "in " + source;
        }
        if (!origin.isEmpty()) {
            report.muted("   (" + origin + (probability == null ? "" : ", " + Numbers.probability(probability)) + ")");
        }
    }
}
