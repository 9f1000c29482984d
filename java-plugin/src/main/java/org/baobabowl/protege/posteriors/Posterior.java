package org.baobabowl.protege.posteriors;

import java.util.Objects;
import org.baobabowl.protege.Session;
import org.baobabowl.protege.model.Csv;
import org.baobabowl.protege.model.Fact;
import org.baobabowl.protege.ui.Bar;
import org.baobabowl.protege.ui.Cell;
import org.baobabowl.protege.ui.Export;
import org.baobabowl.protege.ui.Numbers;
import org.semanticweb.owlapi.model.OWLClassExpression;

/** A fact with its bounds, as a row of an answer has them. */
public final class Posterior {
    static final String CSV_HEADER =
            "individual,class,property,object,score,lower,upper,exact,individual label,fact label,"
                    + "lower_estimate,upper_estimate,error";

    public final Fact fact;
    /** Certified: in a part that has no circuit, the limits that the bounds lie within. */
    public final double lower;

    public final double upper;
    /** Null for a fact that has none. */
    public final Double score;

    private final QueryAnswer.Row row;

    /** The type is null where the row itself names its class or property by IRI. */
    Posterior(QueryAnswer.Row row, OWLClassExpression type) {
        this.row = row;
        fact = type == null ? row.fact() : Fact.of(Fact.individual(row.individual), type);
        lower = Objects.requireNonNullElse(row.lowerMin, row.lower);
        upper = Objects.requireNonNullElse(row.upperMax, row.upper);
        score = row.score;
    }

    /** What is certified to be one number needs no circuit, and no estimate. */
    private boolean isUnfinished() {
        return row.lowerMin != null && upper > lower;
    }

    public boolean isEstimate() {
        return row.error != null && upper > lower;
    }

    /** The lower bound, or its estimate. */
    public double least() {
        return isEstimate() ? row.lowerEstimate : lower;
    }

    /** The upper bound, or its estimate. */
    public double most() {
        return isEstimate() ? row.upperEstimate : upper;
    }

    /** As for the command's --at-least, the fit may leave a number just short of a threshold that it meets. */
    public boolean isAtLeast(double threshold) {
        return Math.max(lower, least() - margin()) >= threshold - slack(threshold);
    }

    public boolean isAtMost(double threshold) {
        return Math.min(upper, most() + margin()) <= threshold + slack(threshold);
    }

    private double margin() {
        return isEstimate() ? row.error : 0;
    }

    private static double slack(double threshold) {
        return Math.min(Math.min(threshold, 1 - threshold) / 100, 1e-6);
    }

    public Bar bar() {
        return isUnfinished() ? Bar.unfinished(least(), most(), score, row.error) : new Bar(lower, upper, score);
    }

    /** What is certain, to stand beside an estimate. */
    Cell range() {
        return isEstimate() ? Cell.number(lower, Numbers.range(lower, upper)) : Cell.probability(null);
    }

    /** Null where there is no one sure number to compare with a score. */
    Double change() {
        return score == null || isEstimate() || !bar().isPoint() ? null : Double.valueOf(lower - score);
    }

    boolean isUndetermined() {
        return least() <= 0 && most() >= 1 - Numbers.NOISE;
    }

    /** A scored fact is never folded away, since its score is then at odds with the ontology. */
    boolean isRuledOut() {
        return upper <= 0 && score == null;
    }

    String csv(Session session, boolean exact) {
        return Csv.line(
                Export.name(fact.subject),
                Export.name(fact.type),
                Export.name(fact.property),
                Export.name(fact.object),
                score,
                lower,
                upper,
                exact,
                session.rendering(fact.subject),
                fact.saying(session.model()),
                row.lowerEstimate,
                row.upperEstimate,
                row.error);
    }
}
