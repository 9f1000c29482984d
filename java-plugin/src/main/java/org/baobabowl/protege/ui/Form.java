package org.baobabowl.protege.ui;

import java.awt.Component;
import java.awt.Dimension;
import java.io.File;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import javax.swing.JButton;
import javax.swing.JComponent;
import javax.swing.JDialog;
import javax.swing.JLabel;
import javax.swing.JOptionPane;
import javax.swing.JTextArea;
import javax.swing.SwingUtilities;
import org.protege.editor.core.ui.util.UIUtil;

/** A short question in a dialog. It stays open, saying what is missing, until the answer can be used. */
public final class Form {
    private static final int PROSE_WIDTH = 480;

    private final JDialog dialog;
    private final JOptionPane pane;
    private final JButton accept;
    private final JLabel complaint = Widgets.label(" ");
    private Supplier<String> fault = () -> null;

    public Form(Component parent, String title, JComponent content, String verb) {
        accept = Widgets.button(verb, null, this::accept);
        complaint.setForeground(Palette.BAD);
        pane = new JOptionPane(
                Widgets.stacked(null, content, complaint),
                JOptionPane.PLAIN_MESSAGE,
                JOptionPane.OK_CANCEL_OPTION,
                null,
                new Object[] {accept, "Cancel"},
                accept);
        accept.setMargin(null);
        dialog = pane.createDialog(parent, title);
        dialog.setResizable(true);
        dialog.setLocationRelativeTo(SwingUtilities.getWindowAncestor(parent));
    }

    /** The supplier says what is wrong with the answer, or gives null. */
    public Form checking(Supplier<String> check) {
        fault = check;
        return this;
    }

    public boolean confirmed() {
        dialog.setVisible(true);
        dialog.dispose();
        return pane.getValue() == accept;
    }

    private void accept() {
        String wrong = fault.get();
        if (wrong == null) {
            pane.setValue(accept);
        } else {
            complaint.setText(wrong);
        }
    }

    /** A paragraph of a width that suits a dialog. */
    public static JTextArea prose(String text) {
        JTextArea area = Widgets.paragraph(text);
        area.setSize(PROSE_WIDTH, Short.MAX_VALUE);
        area.setPreferredSize(new Dimension(PROSE_WIDTH, area.getPreferredSize().height));
        return area;
    }

    /** Asks for a file to write, and asks again before an existing one is replaced. */
    public static Optional<File> fileToWrite(Component parent, String title, String name) {
        String ending = name.substring(name.lastIndexOf('.'));
        File chosen = UIUtil.saveFile(parent, title, ending + " files", Set.of(ending.substring(1)), name);
        return Optional.ofNullable(chosen)
                .map(file -> file.getName().contains(".") ? file : new File(file + ending))
                .filter(file -> !file.exists()
                        || new Form(parent, "Replace the file?", prose(file + " exists."), "Replace").confirmed());
    }

    public static Optional<File> tableToRead(Component parent, String title) {
        return fileToRead(parent, title, "csv", "tsv", "txt", "xlsx", "xls", "ods");
    }

    public static Optional<File> fileToRead(Component parent, String title, String... endings) {
        return Optional.ofNullable(UIUtil.openFile(parent, title, String.join(", ", endings), Set.of(endings)));
    }
}
