package org.baobabowl.driver;

import java.awt.Component;
import java.awt.Container;
import java.awt.Dialog;
import java.awt.Window;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.stream.Stream;
import javax.swing.AbstractButton;

/** Finds what is on the screen by a path such as "Posteriors/Export CSV…". */
final class Components {
    private Components() {}

    /** Each step is a component's name, a button's text, a dialog's title or a class name. Newer windows come first. */
    static <T> T find(String path, Class<T> type) {
        List<Window> windows = new ArrayList<>(Arrays.asList(Window.getWindows()));
        Collections.reverse(windows);
        Stream<Component> found = windows.stream().map(Component.class::cast);
        for (String step : path.split("/")) {
            found = found.flatMap(Components::showing).filter(component -> matches(component, step));
        }
        return found.flatMap(Components::showing)
                .filter(type::isInstance)
                .map(type::cast)
                .findFirst()
                .orElseThrow(() -> new NoSuchElementException(path));
    }

    static Stream<Component> showing(Component root) {
        if (!root.isShowing()) {
            return Stream.empty();
        }
        Component[] children = root instanceof Container ? ((Container) root).getComponents() : new Component[0];
        return Stream.concat(Stream.of(root), Arrays.stream(children).flatMap(Components::showing));
    }

    private static boolean matches(Component component, String step) {
        return step.equals(component.getName())
                || step.equals(component.getClass().getSimpleName())
                || component instanceof AbstractButton && step.equals(((AbstractButton) component).getText())
                || component instanceof Dialog && step.equals(((Dialog) component).getTitle());
    }
}
