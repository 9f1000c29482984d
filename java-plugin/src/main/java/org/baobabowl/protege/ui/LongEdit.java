package org.baobabowl.protege.ui;

import java.awt.Component;
import java.awt.Dialog;
import java.awt.Dimension;
import java.awt.event.WindowAdapter;
import java.awt.event.WindowEvent;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import javax.swing.JDialog;
import javax.swing.SwingUtilities;
import org.baobabowl.protege.Session;
import org.protege.editor.owl.model.history.HistoryManager;
import org.semanticweb.owlapi.model.OWLOntologyChange;

/**
 * One undo step that is made in slices, with progress and Cancel. Protégé's views hear an edit on the thread that makes
 * it, so it has to be Swing's. A modal dialog keeps the user's other edits from coming between the slices.
 */
public final class LongEdit<T> {
    private static final int LEAST_SLICE = 250;
    /** Protégé lays out its whole list of individuals after each, so without a limit the time would be quadratic. */
    private static final int MOST_SLICES = 25;

    private final Session session;
    private final String stage;
    private final List<T> items;
    private final Function<List<T>, List<OWLOntologyChange>> changes;
    private final StatusBar status = new StatusBar();
    private final HistoryManager history;
    private List<List<OWLOntologyChange>> earlier;
    private JDialog dialog;
    private boolean cancelled;

    /** The function gives the changes for some of the items, once those before them have been made. */
    public LongEdit(Session session, String stage, List<T> items, Function<List<T>, List<OWLOntologyChange>> changes) {
        this.session = session;
        this.stage = stage;
        this.items = items;
        this.changes = changes;
        history = session.model().getHistoryManager();
    }

    /** False if it was cancelled, which leaves the ontology as it was. */
    public boolean make(Component parent) {
        if (items.size() <= LEAST_SLICE) {
            session.model().applyChanges(changes.apply(items));
            return true;
        }
        earlier = history.getLoggedChanges();
        dialog = new JDialog(SwingUtilities.getWindowAncestor(parent), stage, Dialog.DEFAULT_MODALITY_TYPE);
        dialog.setDefaultCloseOperation(JDialog.DO_NOTHING_ON_CLOSE);
        dialog.addWindowListener(new WindowAdapter() {
            @Override
            public void windowClosing(WindowEvent event) {
                cancelled = true;
            }
        });
        showProgress(0);
        dialog.add(Widgets.padded(status));
        dialog.getContentPane().setPreferredSize(new Dimension(440, 52));
        dialog.pack();
        dialog.setLocationRelativeTo(dialog.getOwner());
        SwingUtilities.invokeLater(() -> advance(0));
        session.holdingEvents(() -> dialog.setVisible(true));
        return !cancelled;
    }

    private void advance(int done) {
        if (cancelled) {
            status.work("Taking it back", 0, 0, null, null);
            retreat(steps().size());
        } else if (done == items.size()) {
            end(steps().stream().flatMap(List::stream).collect(Collectors.toList()));
        } else {
            int next = Math.min(done + Math.max(LEAST_SLICE, items.size() / MOST_SLICES), items.size());
            try {
                session.model().applyChanges(changes.apply(items.subList(done, next)));
                showProgress(next);
            } catch (RuntimeException | OutOfMemoryError failure) {
                cancelled = true;
                throw failure;
            } finally {
                SwingUtilities.invokeLater(() -> advance(next));
            }
        }
    }

    private void showProgress(int done) {
        status.work(stage, done, items.size(), "Cancel", () -> cancelled = true);
    }

    private void retreat(int steps) {
        if (steps == 0) {
            end(List.of());
        } else {
            SwingUtilities.invokeLater(() -> retreat(steps - 1));
            history.undo();
        }
    }

    /** Protégé has logged each slice as a step. */
    private List<List<OWLOntologyChange>> steps() {
        List<List<OWLOntologyChange>> all = history.getLoggedChanges();
        return all.subList(earlier.size(), all.size());
    }

    /** The history can only be rewritten whole. */
    private void end(List<OWLOntologyChange> made) {
        dialog.dispose();
        history.clear();
        earlier.forEach(history::logChanges);
        if (!made.isEmpty()) {
            history.logChanges(made);
        }
    }
}
