package org.baobabowl.protege.ui;

import java.awt.BorderLayout;
import java.io.File;
import java.util.Set;
import javax.swing.JTextField;
import org.baobabowl.protege.python.Environment;
import org.protege.editor.core.ui.preferences.PreferencesLayoutPanel;
import org.protege.editor.core.ui.util.UIUtil;
import org.protege.editor.owl.ui.preferences.OWLPreferencesPanel;

/** File > Preferences > Baobab. */
public final class PreferencesPanel extends OWLPreferencesPanel {
    private final JTextField interpreter = new JTextField(Environment.preferred(), 36);

    @Override
    public void initialise() {
        interpreter.setName("Interpreter");
        PreferencesLayoutPanel layout = new PreferencesLayoutPanel();
        layout.addGroup("Python interpreter");
        layout.addGroupComponent(Widgets.row(interpreter, Widgets.button("Browse…", null, this::browse)));
        layout.addHelpText("Leave this empty to let Baobab find a Python 3.11 or later.");
        layout.addHelpText("An interpreter that has baobab-owl is used as it is. Any other is the base of a private"
                + " environment.");
        layout.addGroup("Private environment");
        layout.addGroupComponent(Widgets.label(Environment.FOLDER.toString()));
        setLayout(new BorderLayout());
        add(layout, BorderLayout.NORTH);
    }

    private void browse() {
        File file = UIUtil.openFile(this, "Python interpreter", "Programs", Set.of());
        if (file != null) {
            interpreter.setText(file.getAbsolutePath());
        }
    }

    @Override
    public void applyChanges() {
        String typed = interpreter.getText().strip().replaceAll("^\"|\"$", ""); // Explorer copies paths in quotes
        if (!typed.equals(Environment.preferred())) {
            Environment.prefer(typed);
        }
    }

    @Override
    public void dispose() {}
}
