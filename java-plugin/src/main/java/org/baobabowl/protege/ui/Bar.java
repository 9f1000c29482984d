package org.baobabowl.protege.ui;

import java.awt.Component;
import java.awt.Graphics;
import java.util.Comparator;
import javax.swing.Icon;

/** A probability or an interval: solid up to the lower bound, pale up to the upper, with a tick at the score. */
public final class Bar implements Icon, Comparable<Bar> {
    static final int WIDTH = 84;
    private static final int HEIGHT = 10;
    private static final Comparator<Bar> ORDER = Comparator.<Bar>comparingLong(bar -> Math.round(bar.lower * 1e9))
            .thenComparingLong(bar -> Math.round(bar.upper * 1e9));

    private final double lower;
    private final double upper;
    private final Double score;

    /** The score may be null. */
    public Bar(double lower, double upper, Double score) {
        this.lower = lower;
        this.upper = upper;
        this.score = score;
    }

    public Bar(double probability) {
        this(probability, probability, null);
    }

    @Override
    public void paintIcon(Component component, Graphics graphics, int x, int y) {
        boolean current = component.isEnabled();
        graphics.setColor(Palette.TRACK);
        graphics.fillRect(x, y, WIDTH, HEIGHT);
        graphics.setColor(current ? Palette.GOOD_TINT : Palette.RULE);
        graphics.fillRect(x, y, pixels(upper), HEIGHT);
        graphics.setColor(current ? Palette.GOOD : Palette.MUTED);
        graphics.fillRect(x, y, pixels(lower), HEIGHT);
        if (score != null) {
            graphics.setColor(Palette.TEXT);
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
        return ORDER.compare(this, other);
    }

    @Override
    public String toString() {
        return isPoint() ? Numbers.probability(lower) : Numbers.probability(lower) + " – " + Numbers.probability(upper);
    }
}
