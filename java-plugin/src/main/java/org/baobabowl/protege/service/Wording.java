package org.baobabowl.protege.service;

import java.util.Map;
import java.util.regex.Pattern;
import org.baobabowl.protege.model.Snapshot;

/** Python's messages name options and lines of files. Here they name controls and axioms instead. */
public final class Wording {
    private static final Map<String, String> CONTROLS = Map.of(
            "--unique-names", "“Unique names”",
            "--closed-domain", "“Closed domain”",
            "--closed", "“Closed properties”",
            "--family", "“Families”",
            "--independent", "“Independent scores”",
            "--given", "a pinned fact");
    private static final Pattern OPTION = Pattern.compile("`?(--[a-z-]+)`?");

    private Wording() {}

    public static String controls(String text) {
        return OPTION.matcher(text).replaceAll(found -> CONTROLS.getOrDefault(found.group(1), "$0"));
    }

    public static String sentence(String message) {
        String text = controls(message.strip());
        if (text.isEmpty()) {
            return text;
        }
        boolean startsWithWord = text.matches("(?s)[a-z]+ .*");
        String start = startsWithWord ? Character.toUpperCase(text.charAt(0)) + text.substring(1) : text;
        return text.matches("(?s).*[.?!]") ? start : start + ".";
    }

    static Problem problem(Status.Failure failure, Snapshot snapshot) {
        Status.Location at = failure.location;
        String message = failure.message;
        if (message.contains("[learn]")) {
            return new Problem("Learning needs PyTorch, which is not installed yet.", Problem.Remedy.INSTALL_LEARNING);
        }
        if (at != null && snapshot.axiomAt(at.source, at.line).isPresent()) {
            String cause = message.substring(message.indexOf(": ", at.source.length()) + 2);
            return new Problem(sentence(cause) + "\nIn: "
                    + snapshot.axiomAt(at.source, at.line).get());
        }
        return new Problem(sentence(message));
    }
}
