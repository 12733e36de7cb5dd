package dev.allot.imports;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One reading of a table's line. */
record Row(Map<Column, String> cells) {
    private static final Pattern CLASSIC_ID = Pattern.compile("(.*)" + Column.Shapes.UUID_ENDING);
    private static final Pattern OTHER_ID = Pattern.compile("[\\w-]{22}|[\\p{XDigit}-]{36}");
    private static final Pattern PROMPT = Pattern.compile("[$#%>❯➜]");
    private static final Pattern OLD_ENTRY =
            Pattern.compile("\\G(?:,\\s*)?(" + Column.Shapes.NAME + ")\\(([\\d,]+)\\)");
    private static final Pattern NEW_ENTRY = Pattern.compile("\\G;?(" + Column.Shapes.NAME + "):([\\d,]+)");

    /** Null where the column is absent, blank or {@code -}. */
    @Nullable
    String get(Column column) {
        String cell = cells.getOrDefault(column, "");
        return cell.isEmpty() || (cell.equals("-") && column != Column.GROUP) ? null : cell;
    }

    /** In a classic group an id is a UUID after a static member's instance id, or a dynamic one's client id. */
    private @Nullable String idPrefix() {
        Matcher id = CLASSIC_ID.matcher(cells.getOrDefault(Column.CONSUMER_ID, ""));
        return id.matches() ? id.group(1) : null;
    }

    private boolean isClientId(String prefix) {
        String client = cells.getOrDefault(Column.CLIENT_ID, "");
        return client.equals(prefix)
                || (client.startsWith(prefix) && PROMPT.matcher(client).find(prefix.length()));
    }

    @Nullable
    String guessedInstanceId() {
        String prefix = idPrefix();
        return prefix != null && !isClientId(prefix) && Column.TOPIC.accepts(prefix) ? prefix : null;
    }

    /** How well the cells agree with one another: 0 if they cannot be a row, and more for surer signs. */
    int plausibility() {
        String id = get(Column.CONSUMER_ID);
        String prefix = idPrefix();
        if (prefix != null && (isClientId(prefix) || prefix.equals(get(Column.GROUP_INSTANCE_ID)))) {
            return 3;
        }
        // Without its client id, a classic member could be static or just cut short.
        if ((cells.getOrDefault(Column.CLIENT_ID, "").isEmpty()
                        && (id == null || !OTHER_ID.matcher(id).matches()))
                || (id == null && get(Column.HOST) != null)) {
            return 0;
        }
        return id == null || prefix != null || OTHER_ID.matcher(id).matches() ? 2 : 1;
    }

    boolean namesItsPartitions() {
        return cells.containsKey(Column.CURRENT_ASSIGNMENT)
                || !cells.getOrDefault(Column.ASSIGNMENT, "(").startsWith("(");
    }

    /** The partition numbers by topic in a members view, or nothing if the cell is cut short or garbled. */
    Optional<Map<String, List<Integer>>> assignment() {
        boolean old = cells.containsKey(Column.ASSIGNMENT);
        String cell = cells.getOrDefault(old ? Column.ASSIGNMENT : Column.CURRENT_ASSIGNMENT, "");
        Map<String, List<Integer>> assignment = new HashMap<>();
        int count = 0;
        int end = cell.startsWith("-") ? 1 : 0;
        for (Matcher entry = (old ? OLD_ENTRY : NEW_ENTRY).matcher(cell); entry.find(); end = entry.end()) {
            for (String number : entry.group(2).split(",", -1)) {
                if (!Column.PARTITIONS.accepts(number)) {
                    return Optional.empty();
                }
                assignment
                        .computeIfAbsent(entry.group(1), topic -> new ArrayList<>())
                        .add(Integer.parseInt(number));
                count++;
            }
        }
        boolean whole = end == cell.length() || PROMPT.matcher(cell).find(end);
        return whole && String.valueOf(count).equals(get(Column.PARTITIONS))
                ? Optional.of(assignment)
                : Optional.empty();
    }
}
