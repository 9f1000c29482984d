package org.baobabowl.protege.ui;

import javax.swing.JPanel;
import org.baobabowl.protege.Session;

/** The pinned facts, each with a button that unpins it. Hidden while there are none. */
public final class PinsPanel extends JPanel {
    private final Session session;

    public PinsPanel(Session session) {
        super(new WrapLayout());
        this.session = session;
        setName("Pins");
        setOpaque(false);
    }

    public void refresh() {
        removeAll();
        add(Widgets.label("Supposing"));
        session.pins().forEach(fact -> add(Widgets.chip(session.rendering(fact), () -> session.unpin(fact))));
        setVisible(!session.pins().isEmpty());
        revalidate();
        repaint();
    }
}
