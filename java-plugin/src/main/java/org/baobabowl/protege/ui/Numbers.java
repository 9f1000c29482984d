package org.baobabowl.protege.ui;

import java.math.BigDecimal;
import java.util.Locale;
import java.util.OptionalDouble;

/** Numbers as people read and type them. */
public final class Numbers {
    /** Differences below this are rounding errors. */
    public static final double NOISE = 1e-12;

    private Numbers() {}

    /** Only the impossible shows as 0, and only the certain as 1. */
    public static String probability(double p) {
        if (p <= 0 || p >= 1 - NOISE) {
            return p <= 0 ? "0" : "1";
        }
        return p < 0.0005
                ? "<0.001"
                : p >= 0.9995
                        ? ">0.999"
                        : "0." + Long.toString(1000 + Math.round(1000 * p)).substring(1);
    }

    /** Rounded outwards, so that it holds whatever the unrounded range holds. */
    public static String range(double lower, double upper) {
        return probability(Math.floor(lower * 1000) / 1000) + " – " + probability(Math.ceil(upper * 1000) / 1000);
    }

    /** With two decimals, so that an estimate never reads as the 0 or 1 of what is sure. */
    static String estimate(double p) {
        return String.format(Locale.ROOT, "%.2f", p);
    }

    public static String change(double difference) {
        return Math.abs(difference) < 0.0005
                ? "0"
                : String.format(Locale.ROOT, "%+.3f", difference).replace('-', '−');
    }

    private static String count(String decimal) {
        BigDecimal number = new BigDecimal(decimal);
        return decimal.length() <= 12
                ? String.format(Locale.ROOT, "%,d", number.longValue())
                : String.format(Locale.ROOT, "%.2e", number).replace("e+", " × 10^");
    }

    public static String count(long number) {
        return count(Long.toString(number));
    }

    public static String count(long number, String one, String many) {
        return count(Long.toString(number), one, many);
    }

    public static String count(String decimal, String one, String many) {
        return count(decimal) + " " + (decimal.equals("1") ? one : many);
    }

    public static String seconds(double seconds) {
        return seconds < 1
                ? Math.max(1, Math.round(seconds * 1000)) + " ms"
                : String.format(Locale.ROOT, "%.1f s", seconds);
    }

    /** Reads 0.7, 0,7 and 70%. */
    public static OptionalDouble parseProbability(String typed) {
        String text = typed.strip().replace(',', '.');
        try {
            BigDecimal number = new BigDecimal(text.replaceFirst("\\s*%$", ""));
            double p = number.scaleByPowerOfTen(text.endsWith("%") ? -2 : 0).doubleValue();
            return p >= 0 && p <= 1 ? OptionalDouble.of(p) : OptionalDouble.empty();
        } catch (NumberFormatException | ArithmeticException notANumber) {
            return OptionalDouble.empty();
        }
    }
}
