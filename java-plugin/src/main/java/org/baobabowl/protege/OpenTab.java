package org.baobabowl.protege;

import java.awt.event.ActionEvent;
import org.protege.editor.owl.model.OWLWorkspace;
import org.protege.editor.owl.ui.action.ProtegeOWLAction;

/** Tools > Baobab. Protégé does not show a new tab to anyone who has ever changed their tabs. */
public final class OpenTab extends ProtegeOWLAction {
    private static final String TAB = "org.baobabowl.protege.tab";

    @Override
    public void actionPerformed(ActionEvent event) {
        OWLWorkspace workspace = getOWLWorkspace();
        if (!workspace.containsTab(TAB)) {
            workspace.getOrderedPlugins().stream()
                    .filter(tab -> tab.getId().equals(TAB))
                    .forEach(workspace::addTabForPlugin);
        }
        workspace.setSelectedTab(workspace.getWorkspaceTab(TAB));
    }

    @Override
    public void initialise() {}

    @Override
    public void dispose() {}
}
