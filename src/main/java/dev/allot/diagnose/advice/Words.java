package dev.allot.diagnose.advice;

import static java.util.Objects.requireNonNullElse;

import dev.allot.diagnose.evidence.RecordCounts;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.ResourceBundle;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Fills the sentences of {@code advice/words.properties}, which says how each kind of gap is shown. The page, the
 * terminal and JSON all get these same sentences.
 */
public final class Words {
    private static final ResourceBundle SENTENCES = ResourceBundle.getBundle("advice.words", Locale.ROOT);
    private static final Pattern GAP = Pattern.compile("\\{(\\w+)(?::([+\\w ]+))?}");

    /** The figures are the numbers in the text, by the names of their gaps. */
    record Sentence(String text, Map<String, Double> figures) {}

    record Span(int min, int max) {}

    private final @Nullable Double seconds;
    private final boolean countsRecords;

    /** The sample's length may be unknown. Weights count records only where they come from two readings. */
    Words(@Nullable Double seconds, boolean countsRecords) {
        this.seconds = seconds;
        this.countsRecords = countsRecords;
    }

    static boolean exist(String key) {
        return SENTENCES.containsKey(key);
    }

    String say(String key, Object... values) {
        return sentence(key, values).text;
    }

    /** The values go to the gaps in order, and a gap that is repeated gets the same one again. */
    Sentence sentence(String key, Object... values) {
        Iterator<Object> next = List.of(values).iterator();
        Map<String, Object> named = new HashMap<>();
        Map<String, Double> figures = new LinkedHashMap<>();
        String text = GAP.matcher(SENTENCES.getString(key)).replaceAll(gap -> {
            Object value = named.computeIfAbsent(gap.group(1), name -> next.next());
            return Matcher.quoteReplacement(show(gap.group(1), requireNonNullElse(gap.group(2), ""), value, figures));
        });
        if (next.hasNext()) {
            throw new IllegalArgumentException(key + " has fewer gaps than it was given values.");
        }
        return new Sentence(text, figures);
    }

    private String show(String name, String kind, Object value, Map<String, Double> figures) {
        if (value instanceof RecordCounts records) {
            return waiting(name, records, figures);
        }
        if (value instanceof Span span) {
            figures.put(name + "Min", (double) span.min);
            figures.put(name + "Max", (double) span.max);
            return span(span.min, span.max) + (kind.isEmpty() ? "" : " " + kind + (span.max == 1 ? "" : "s"));
        }
        if (!(value instanceof Number given)) {
            return value.toString();
        }
        double number = given.doubleValue();
        if (seconds != null && (kind.equals("load") || kind.equals("samples"))) {
            boolean isRate = kind.equals("load");
            figures.put(name + (isRate ? "PerSecond" : "Seconds"), isRate ? number / seconds : number * seconds);
            return isRate
                    ? say(countsRecords ? "unit.rate" : "unit.load-rate", number / seconds)
                    : time(number * seconds);
        }
        if (kind.startsWith("+") && number == 0) {
            return "";
        }
        figures.put(name, number);
        return switch (kind) {
            case "" -> figure(number);
            case "load" -> countsRecords ? plural(Math.round(number), "record") : say("unit.load", number);
            case "samples" -> say("unit.samples", number);
            default ->
                kind.startsWith("+")
                        ? " " + say("unit.others", plural(Math.round(number), "more " + kind.substring(1)))
                        : plural(Math.round(number), kind);
        };
    }

    private String waiting(String name, RecordCounts records, Map<String, Double> figures) {
        figures.put(name, records.lag());
        if (seconds == null || !countsRecords || records.arrived() <= 0 || records.lag() <= 0) {
            return plural(Math.round(records.lag()), "record");
        }
        double wait = seconds * records.lag() / records.arrived();
        figures.put(name + "Seconds", wait);
        return say("unit.waiting", records.lag(), time(wait));
    }

    /** In the largest unit of which there are at least two. */
    public static String time(double seconds) {
        if (seconds < 120) {
            return plural(Math.max(1, Math.round(seconds)), "second");
        }
        return seconds < 7200
                ? plural(Math.round(seconds / 60), "minute")
                : seconds < 172_800
                        ? plural(Math.round(seconds / 3600), "hour")
                        : plural(Math.round(seconds / 86_400), "day");
    }

    /** Whole from 100 on, and three significant digits below. */
    public static String figure(double value) {
        return value >= 100
                ? String.format(Locale.ROOT, "%,.0f", value)
                : BigDecimal.valueOf(value)
                        .round(new MathContext(3))
                        .stripTrailingZeros()
                        .toPlainString();
    }

    public static String plural(long count, String noun) {
        return figure((double) count) + " " + noun + (count == 1 ? "" : "s");
    }

    public static String span(int min, int max) {
        return min == max ? figure(max) : figure(min) + " to " + figure(max);
    }

    static String code(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
