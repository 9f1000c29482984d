package org.baobabowl.driver;

import java.util.prefs.Preferences;

/** Writes Protégé's preferences before it starts. The arguments come in threes: node, key, value. */
public final class Settings {
    private Settings() {}

    public static void main(String[] arguments) throws Exception {
        Preferences root = Preferences.userRoot().node("PROTEGE_PREFERENCES/application_preferences");
        for (int i = 0; i < arguments.length; i += 3) {
            root.node(arguments[i]).put(arguments[i + 1], arguments[i + 2]);
        }
        root.flush();
    }
}
