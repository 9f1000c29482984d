package org.baobabowl.protege.posteriors;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.baobabowl.protege.model.Fact;
import org.baobabowl.protege.service.Answer;
import org.baobabowl.protege.service.Atom;
import org.semanticweb.owlapi.model.OWLClass;
import org.semanticweb.owlapi.model.OWLClassExpression;

/** As baobab_owl.questions.results.QueryResult. */
public class QueryAnswer extends Answer {
    /** How far the work on the rows came. */
    enum State {
        FINISHED,
        ESTIMATED,
        RANGES_ONLY
    }

    List<Row> results;
    /** The greatest first. */
    List<Conflict> conflicts = List.of();

    /** For the text of a scored expression, the IRI that its scores are stored under. */
    Map<String, String> standIns = Map.of();

    boolean reused;
    public boolean complete = true;

    /** The rows, each about its own class or property value. */
    protected final List<Posterior> posteriors() {
        return results.stream().map(row -> new Posterior(row, standIn(row))).collect(Collectors.toList());
    }

    /** The rows of a question about one class or expression. */
    final List<Posterior> posteriors(OWLClassExpression type) {
        return results.stream()
                .filter(row -> row.property == null)
                .map(row -> new Posterior(row, type))
                .collect(Collectors.toList());
    }

    /** Null unless the row is about a scored expression. */
    private OWLClass standIn(Row row) {
        return row.property == null && standIns.containsKey(row.type) ? Fact.type(standIns.get(row.type)) : null;
    }

    final State state() {
        if (complete) {
            return State.FINISHED;
        }
        return results.stream().anyMatch(row -> row.error != null) ? State.ESTIMATED : State.RANGES_ONLY;
    }

    /** What the rows of an answer that is not complete mean. */
    public final String unfinished() {
        return state() == State.ESTIMATED
                ? "Rows with ≈ are estimates; ± gives a 95% interval."
                : "Not finished: rows with “within” show only the certified range that their posterior lies in.";
    }

    static final class Conflict {
        String individual;
        double conflict;
    }

    static final class Row extends Atom {
        double lower;
        double upper;
        Double score;
        /** Sure limits on the bounds, where the work on them was not finished. */
        Double lowerMin;

        Double upperMax;
        /** Estimates of those bounds, with half the width of a 95% interval. */
        Double lowerEstimate;

        Double upperEstimate;
        Double error;
    }
}
