package org.baobabowl.protege.model;

import java.util.Arrays;
import java.util.Objects;
import java.util.stream.Collectors;

/** One line of a CSV file. */
public final class Csv {
    private Csv() {}

    /** Null is a blank. Text that a spreadsheet would run as a formula gets a leading apostrophe. */
    public static String line(Object... cells) {
        return Arrays.stream(cells).map(Csv::cell).collect(Collectors.joining(","));
    }

    private static String cell(Object value) {
        if (!(value instanceof String)) {
            return Objects.toString(value, "");
        }
        String text = (String) value;
        boolean formula = !text.isBlank() && "=+-@".indexOf(text.strip().charAt(0)) >= 0;
        return (formula ? "\"'" : "\"") + text.replace("\"", "\"\"") + '"';
    }
}
