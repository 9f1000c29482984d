package org.baobabowl.protege.posteriors;

import com.google.gson.annotations.SerializedName;
import java.util.List;
import org.baobabowl.protege.service.Answer;

/** As baobab_owl.inference.results.QueryResult. */
final class QueryAnswer extends Answer {
    List<Row> results;
    boolean reused;
    boolean complete = true;

    static final class Row {
        String individual;

        @SerializedName("class")
        String type;

        String property;
        String object;
        double lower;
        double upper;
        Double score;
        /** Sure limits on the bounds, where the work on them was not finished. */
        Double lowerMin;

        Double upperMax;
    }
}
