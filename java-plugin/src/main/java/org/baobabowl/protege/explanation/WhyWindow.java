package org.baobabowl.protege.explanation;

import java.awt.Dimension;
import javax.swing.JComponent;
import org.baobabowl.protege.Session;
import org.baobabowl.protege.model.Snapshot;
import org.baobabowl.protege.service.Answer;
import org.baobabowl.protege.ui.Report;
import org.baobabowl.protege.ui.SideWindow;
import org.baobabowl.protege.ui.StatusBar;
import org.baobabowl.protege.ui.Widgets;
import org.semanticweb.owlapi.model.OWLAxiom;

/** Explanations open in windows of their own. */
public final class WhyWindow {
    private WhyWindow() {}

    /** Null stands for the inconsistency of the ontology. */
    public static void open(Session session, OWLAxiom statement) {
        WhyPanel panel = new WhyPanel(session, statement);
        new SideWindow(session, "Why?", Widgets.padded(panel), panel::dispose).setVisible(true);
    }

    public static void offerForInconsistency(Session session, StatusBar status) {
        status.fail(
                "The ontology is inconsistent with its evidence and assumptions, so no world is possible.",
                "Why?",
                () -> open(session, null));
    }

    public static void offerRemarks(
            Session session, StatusBar status, String meaning, Answer answer, Snapshot snapshot) {
        status.warn("Not exact: " + meaning, "Show axioms", () -> showRemarks(session, answer, snapshot));
    }

    private static void showRemarks(Session session, Answer answer, Snapshot snapshot) {
        JComponent pane = Widgets.scrolling(new Report(session).remarks(answer, snapshot));
        pane.setPreferredSize(new Dimension(640, 320));
        new SideWindow(session, "Not exact", pane, () -> {}).setVisible(true);
    }
}
