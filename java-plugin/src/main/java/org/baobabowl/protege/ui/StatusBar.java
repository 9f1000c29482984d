package org.baobabowl.protege.ui;

import java.awt.BorderLayout;
import java.awt.Color;
import java.awt.Dimension;
import java.awt.GridBagLayout;
import java.awt.Insets;
import java.awt.event.ComponentAdapter;
import java.awt.event.ComponentEvent;
import javax.swing.BorderFactory;
import javax.swing.JButton;
import javax.swing.JPanel;
import javax.swing.JProgressBar;
import javax.swing.JScrollPane;
import javax.swing.JTextArea;

/** The strip at the foot of a view: one message, and one button that does the obvious next thing. */
public final class StatusBar extends JPanel {
    private static final int STEPS = 1000;
    private static final int MOST_LINES = 4;

    private final JTextArea message = Widgets.paragraph("");
    private final JProgressBar progress = new JProgressBar(0, STEPS);
    private final JButton button = Widgets.button("Cancel", null, () -> this.action.run());
    private Runnable action;
    private long shown;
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
        JScrollPane pane = new JScrollPane(message);
        pane.setBorder(null);
        pane.setOpaque(false);
        pane.getViewport().setOpaque(false);
        message.addComponentListener(new ComponentAdapter() {
            @Override
            public void componentResized(ComponentEvent event) {
                revalidate();
            }
        });
        add(pane);
        add(centred, BorderLayout.EAST);
        say("");
    }

    /** A long message scrolls, so that it never covers the controls that would put things right. */
    @Override
    public Dimension getPreferredSize() {
        int lines = Math.min(
                message.getPreferredSize().height,
                MOST_LINES * getFontMetrics(message.getFont()).getHeight() + 8);
        Insets border = getInsets();
        return new Dimension(0, Math.max(lines, button.getPreferredSize().height) + border.top + border.bottom);
    }

    /** From now on the strip is there only while it has something to say. */
    public void makeSecondary() {
        setName("Second status");
        keepsItsPlace = false;
        say("");
    }

    public void say(String text) {
        show(text, Palette.MUTED, null, null, null);
    }

    /** An action that takes back the present message, but no later one, even in the same words. */
    Runnable withdrawal() {
        long present = shown;
        return () -> {
            if (shown == present) {
                say("");
            }
        };
    }

    /** The label and the action may be null. */
    public void warn(String text, String label, Runnable offered) {
        show(text, Palette.WARNING, Palette.WARNING_TINT, label, offered);
    }

    public void fail(String text, String label, Runnable offered) {
        show(text, Palette.BAD, Palette.BAD_TINT, label, offered);
    }

    public void work(String stage, long done, long total, String label, Runnable cancel) {
        String counted = total > 0 ? " " + Numbers.count(done) + " of " + Numbers.count(total) : "";
        show(stage + "…" + counted, Palette.TEXT, null, label, cancel);
        progress.setVisible(true);
        progress.setIndeterminate(total == 0 || done == 0);
        progress.setValue(total == 0 ? 0 : (int) (STEPS * done / total));
    }

    private void show(String text, Color ink, Color paper, String label, Runnable offered) {
        shown++;
        message.setText(text);
        message.setCaretPosition(0);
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
