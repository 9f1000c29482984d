package org.baobabowl.protege.learning;

import com.google.gson.annotations.SerializedName;
import java.util.List;
import org.baobabowl.protege.service.Answer;

/** The answer of `train`. A measure is null where no held-out row has a label. */
final class Training extends Answer {
    List<String> features;
    long trainedOn;
    long heldOut;
    int bestEpoch;
    List<Epoch> curve;
    List<Quality> report;

    static final class Epoch {
        double loss;
        Double heldOutLoss;
    }

    static final class Quality {
        @SerializedName("class")
        String type;

        long labelled;
        Double accuracy;
        Double allFalse;
    }
}
