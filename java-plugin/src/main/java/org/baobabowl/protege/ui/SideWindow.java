package org.baobabowl.protege.ui;

import java.awt.event.WindowAdapter;
import java.awt.event.WindowEvent;
import javax.swing.JComponent;
import javax.swing.JDialog;
import javax.swing.KeyStroke;
import javax.swing.SwingUtilities;
import org.baobabowl.protege.Session;

/** A window beside which the user can go on editing. */
public final class SideWindow extends JDialog {
    public SideWindow(Session session, String title, JComponent content, Runnable closed) {
        super(SwingUtilities.getWindowAncestor(session.kit().getOWLWorkspace()), title);
        setDefaultCloseOperation(DISPOSE_ON_CLOSE);
        addWindowListener(new WindowAdapter() {
            @Override
            public void windowClosed(WindowEvent event) {
                closed.run();
            }
        });
        getRootPane()
                .registerKeyboardAction(
                        event -> dispose(), KeyStroke.getKeyStroke("ESCAPE"), JComponent.WHEN_IN_FOCUSED_WINDOW);
        add(content);
        pack();
        setLocationRelativeTo(getOwner());
    }
}
