package org.baobabowl.protege.work;

/** An expected failure, worded for the user. */
public final class Problem extends Exception {
    /** What the button beside the message offers. */
    public enum Remedy {
        TRY_AGAIN,
        SET_UP,
        INSTALL_LEARNING
    }

    public final Remedy remedy;

    public Problem(String message) {
        this(message, Remedy.TRY_AGAIN);
    }

    public Problem(String message, Remedy remedy) {
        super(message);
        this.remedy = remedy;
    }
}
