package org.baobabowl.protege.ui;

import java.awt.BorderLayout;
import java.awt.Color;
import java.awt.Dimension;
import java.awt.GridBagLayout;
import javax.swing.BorderFactory;
import javax.swing.JButton;
import javax.swing.JPanel;
import javax.swing.JProgressBar;
import javax.swing.JTextArea;

/** The strip at the foot of a view: one message, and one button that does the obvious next thing. */
public final class StatusBar extends JPanel {
    private static final int STEPS = 1000;

    private final JTextArea message = Widgets.paragraph("");
    private final JProgressBar progress = new JProgressBar(0, STEPS);
    private final JButton button = Widgets.button("Cancel", null, () -> this.action.run());
    private Runnable action;
    private boolean keepsItsPlace = true;

    public StatusBar() {
        super(new BorderLayout(Widgets.GAP, 0));
        setName("Status");
        setBorder(BorderFactory.createEmptyBorder(3, Widgets.GAP, 3, Widgets.GAP));
        progress.setPreferredSize(new Dimension(90, 10));
        progress.setForeground(Palette.GOOD);
        JPanel centred = new JPanel(new GridBagLayout());
        centred.setOpaque(false);
        centred.add(Widgets.row(progress, button));
        message.setBorder(BorderFactory.createEmptyBorder(4, 0, 4, 0));
        add(message);
        add(centred, BorderLayout.EAST);
        say("");
    }

    /** From now on the strip is there only while it has something to say. */
    void makeSecondary() {
        setName("Second status");
        keepsItsPlace = false;
        say("");
    }

    public void say(String text) {
        show(text, Palette.MUTED, null, null, null);
    }

    /** The label and the action may be null. */
    public void warn(String text, String label, Runnable offered) {
        show(text, Palette.WARNING, Palette.WARNING_TINT, label, offered);
    }

    public void fail(String text, String label, Runnable offered) {
        show(text, Palette.BAD, Palette.BAD_TINT, label, offered);
    }

    void work(String stage, long done, long total, String label, Runnable cancel) {
        String counted = total > 0 ? " " + Numbers.count(done) + " of " + Numbers.count(total) : "";
        show(stage + "…" + counted, Palette.TEXT, null, label, cancel);
        progress.setVisible(true);
        progress.setIndeterminate(total == 0);
        progress.setValue(total == 0 ? 0 : (int) (STEPS * done / total));
    }

    private void show(String text, Color ink, Color paper, String label, Runnable offered) {
        message.setText(text);
        message.setForeground(ink);
        setBackground(paper);
        setOpaque(paper != null);
        progress.setVisible(false);
        button.setText(label);
        button.setVisible(label != null);
        action = offered;
        setVisible(!text.isEmpty() || keepsItsPlace);
        revalidate();
        repaint();
    }
}
