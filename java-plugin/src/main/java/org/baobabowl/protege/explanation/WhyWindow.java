package org.baobabowl.protege.explanation;

import java.awt.Dimension;
import java.awt.Window;
import java.awt.event.WindowAdapter;
import java.awt.event.WindowEvent;
import javax.swing.JComponent;
import javax.swing.JDialog;
import javax.swing.KeyStroke;
import javax.swing.SwingUtilities;
import org.baobabowl.protege.Session;
import org.baobabowl.protege.model.Snapshot;
import org.baobabowl.protege.service.Answer;
import org.baobabowl.protege.ui.Report;
import org.baobabowl.protege.ui.StatusBar;
import org.baobabowl.protege.ui.Widgets;
import org.semanticweb.owlapi.model.OWLAxiom;

/** Explanations open in windows of their own, beside which the user can go on editing. */
public final class WhyWindow {
    private WhyWindow() {}

    /** Null stands for the inconsistency of the ontology. */
    public static void open(Session session, OWLAxiom statement) {
        WhyPanel panel = new WhyPanel(session, statement);
        show(session, "Why?", Widgets.padded(panel), panel::dispose);
    }

    public static void offerForInconsistency(Session session, StatusBar status) {
        status.fail(
                "The ontology is inconsistent with its evidence and assumptions, so no world is possible.",
                "Why?",
                () -> open(session, null));
    }

    public static void showRemarks(Session session, Answer answer, Snapshot snapshot) {
        JComponent pane = Widgets.scrolling(new Report(session).remarks(answer, snapshot));
        pane.setPreferredSize(new Dimension(640, 320));
        show(session, "Not exact", pane, () -> {});
    }

    private static void show(Session session, String title, JComponent content, Runnable closed) {
        Window owner = SwingUtilities.getWindowAncestor(session.kit().getOWLWorkspace());
        JDialog dialog = new JDialog(owner, title);
        dialog.setDefaultCloseOperation(JDialog.DISPOSE_ON_CLOSE);
        dialog.addWindowListener(new WindowAdapter() {
            @Override
            public void windowClosed(WindowEvent event) {
                closed.run();
            }
        });
        dialog.getRootPane()
                .registerKeyboardAction(
                        event -> dialog.dispose(), KeyStroke.getKeyStroke("ESCAPE"), JComponent.WHEN_IN_FOCUSED_WINDOW);
        dialog.add(content);
        dialog.pack();
        dialog.setLocationRelativeTo(owner);
        dialog.setVisible(true);
    }
}
