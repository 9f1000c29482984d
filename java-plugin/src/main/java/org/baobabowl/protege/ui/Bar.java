package org.baobabowl.protege.ui;

import java.awt.Component;
import java.awt.Graphics;
import java.util.function.DoubleFunction;
import javax.swing.Icon;

/**
 * A probability or an interval: solid up to the lower bound, pale up to the upper, with a tick at the score. What is
 * not finished has another colour, and an estimate has its error as a line through its ends.
 */
public final class Bar implements Icon, Comparable<Bar> {
    static final int WIDTH = 84;
    private static final int HEIGHT = 10;

    private final double lower;
    private final double upper;
    private final Double score;
    private final Double error;
    private final boolean finished;
    private final boolean current;

    /** The score may be null. */
    public Bar(double lower, double upper, Double score) {
        this(lower, upper, score, null, true, true);
    }

    /** Estimates of the bounds with half of a 95% interval or, if the error is null, the limits that they lie within. */
    public static Bar unfinished(double lower, double upper, Double score, Double error) {
        return new Bar(lower, upper, score, error, false, true);
    }

    private Bar(double lower, double upper, Double score, Double error, boolean finished, boolean current) {
        this.lower = lower;
        this.upper = upper;
        this.score = score;
        this.error = error;
        this.finished = finished;
        this.current = current;
    }

    public Bar(double probability) {
        this(probability, probability, null);
    }

    Bar grey() {
        return new Bar(lower, upper, score, error, finished, false);
    }

    @Override
    public void paintIcon(Component component, Graphics graphics, int x, int y) {
        graphics.setColor(Palette.TRACK);
        graphics.fillRect(x, y, WIDTH, HEIGHT);
        graphics.setColor(!current ? Palette.RULE : finished ? Palette.GOOD_TINT : Palette.WARNING_TINT);
        graphics.fillRect(x, y, pixels(upper), HEIGHT);
        graphics.setColor(!current ? Palette.MUTED : finished ? Palette.GOOD : Palette.ESTIMATE);
        graphics.fillRect(x, y, pixels(lower), HEIGHT);
        graphics.setColor(Palette.TEXT);
        for (double end : error == null ? new double[0] : new double[] {lower, upper}) {
            graphics.drawLine(
                    x + pixels(Math.max(0, end - error)),
                    y + HEIGHT / 2,
                    x + pixels(Math.min(1, end + error)),
                    y + HEIGHT / 2);
        }
        if (score != null) {
            graphics.fillRect(x + Math.min(WIDTH - 2, pixels(score)), y - 3, 2, HEIGHT + 6);
        }
    }

    public boolean isPoint() {
        return upper - lower < 1e-9;
    }

    private static int pixels(double probability) {
        return (int) Math.round(probability * WIDTH);
    }

    @Override
    public int getIconWidth() {
        return WIDTH;
    }

    @Override
    public int getIconHeight() {
        return HEIGHT;
    }

    @Override
    public int compareTo(Bar other) {
        int order = Long.compare(Math.round(lower * 1e9), Math.round(other.lower * 1e9));
        return order != 0 ? order : Long.compare(Math.round(upper * 1e9), Math.round(other.upper * 1e9));
    }

    @Override
    public String toString() {
        DoubleFunction<String> number = error == null ? Numbers::probability : Numbers::estimate;
        String bounds = isPoint() ? number.apply(lower) : number.apply(lower) + " – " + number.apply(upper);
        if (error != null) {
            return "≈ " + bounds + " ± " + Numbers.estimate(Math.ceil(error * 100) / 100);
        }
        return finished ? bounds : "within " + Numbers.range(lower, upper);
    }
}
