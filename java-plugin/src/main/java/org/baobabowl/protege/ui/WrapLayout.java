package org.baobabowl.protege.ui;

import java.awt.Component;
import java.awt.Container;
import java.awt.Dimension;
import java.awt.LayoutManager;
import javax.swing.SwingUtilities;

/** A flow from left to right that, unlike FlowLayout, asks for the height of all its lines. */
final class WrapLayout implements LayoutManager {
    private int lastHeight;

    /** The width is that of one line, and the height that of the lines at the present width. */
    @Override
    public Dimension preferredLayoutSize(Container parent) {
        Dimension unwrapped = flow(parent, Integer.MAX_VALUE, false);
        int width = parent.getWidth();
        return width == 0 ? unwrapped : new Dimension(unwrapped.width, flow(parent, width, false).height);
    }

    @Override
    public Dimension minimumLayoutSize(Container parent) {
        return new Dimension(0, preferredLayoutSize(parent).height);
    }

    @Override
    public void layoutContainer(Container parent) {
        int height = flow(parent, parent.getWidth(), true).height;
        if (height != lastHeight && height != parent.getHeight()) {
            SwingUtilities.invokeLater(parent::revalidate);
        }
        lastHeight = height;
    }

    private static Dimension flow(Container parent, int width, boolean place) {
        int line = 0;
        for (Component child : parent.getComponents()) {
            line = Math.max(line, child.getPreferredSize().height);
        }
        int x = 0;
        int y = 0;
        for (Component child : parent.getComponents()) {
            Dimension size = child.getPreferredSize();
            if (child.isVisible()) {
                if (x > 0 && x + size.width > width) {
                    x = 0;
                    y += line + Widgets.GAP / 2;
                }
                if (place) {
                    child.setBounds(x, y + (line - size.height) / 2, Math.min(size.width, width), size.height);
                }
                x += size.width + Widgets.GAP;
            }
        }
        return new Dimension(Math.max(0, x - Widgets.GAP), y + line);
    }

    @Override
    public void addLayoutComponent(String name, Component child) {}

    @Override
    public void removeLayoutComponent(Component child) {}
}
