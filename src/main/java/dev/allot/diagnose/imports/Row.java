package dev.allot.diagnose.imports;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One way to divide a table's line into cells. */
record Row(Map<Column, String> cells) {
    private static final Set<String> NOTHING = Set.of("", "-", "N/A", "NA", "unknown", "none");
    private static final Pattern PROMPT = Pattern.compile("[$#%>❯➜](?:\\s|$)");
    private static final Pattern CUT_SHORT = Pattern.compile("(?:\\.{3}|…)$");
    private static final Pattern ADDRESS = Pattern.compile("(?:^|\\s)/?\\d++\\.\\d++\\.\\d++\\.\\d++(?:\\s|$)");

    /** What a spreadsheet adds to a whole number: zeros after the point, and marks between the thousands. */
    private static final Pattern NUMBER_FORMATTING = Pattern.compile("[.,]0{1,2}$|[.,' ]");

    private static final Pattern DIGITS = Pattern.compile("\\d+");
    private static final Pattern ENTRY =
            Pattern.compile("\\G(?:[,;]\\s*+)?(" + Column.Shapes.NAME + ")(?:\\(([\\d,]++)\\)|:([\\d,]++))");

    Row() {
        this(new EnumMap<>(Column.class));
    }

    /** Null where the column is absent, or the cell stands for no value. */
    @Nullable
    String get(Column column) {
        String cell = cells.getOrDefault(column, "");
        return switch (column) {
            case GROUP -> cell.isEmpty() ? null : cell;
            case TOPIC, CLIENT_ID, INSTANCE_ID -> cell.isEmpty() || cell.equals("-") ? null : cell;
            default -> NOTHING.contains(cell) ? null : cell;
        };
    }

    /** Negative where there is none. */
    long number(Column column) {
        String cell = get(column);
        return cell == null
                ? -1
                : Long.parseLong(
                        Column.isCount(cell)
                                ? cell
                                : NUMBER_FORMATTING.matcher(cell).replaceAll(""));
    }

    private boolean hasIdColumn() {
        return cells.containsKey(Column.CONSUMER_ID) || cells.containsKey(Column.MEMBER_ID);
    }

    private @Nullable String id() {
        return get(cells.containsKey(Column.CONSUMER_ID) ? Column.CONSUMER_ID : Column.MEMBER_ID);
    }

    /** The member that the row shows, if any. */
    @Nullable
    ImportedMember consumer() {
        String host = get(Column.HOST);
        String id = id() != null || host == null ? id() : ImportedMember.address(host);
        if (id == null) {
            return null;
        }
        // Up to Kafka 0.10.1 an owner is a client id and a host.
        int joint = id.lastIndexOf("_/");
        if (joint >= 0 && !cells.containsKey(Column.HOST) && !MemberIds.isUnique(id)) {
            return new ImportedMember(id, id.substring(joint + 1), id.substring(0, joint), null, false, null);
        }
        boolean shown = cells.containsKey(Column.INSTANCE_ID);
        return new ImportedMember(
                id, host, clientId(), shown ? get(Column.INSTANCE_ID) : guessedInstanceId(), shown, null);
    }

    /** Without the prompt or the remark that may follow it. */
    private @Nullable String clientId() {
        String cell = get(Column.CLIENT_ID);
        if (cell == null) {
            return null;
        }
        String prefix = MemberIds.prefix(id());
        if (prefix != null && !prefix.isEmpty() && isClientId(prefix)) {
            return prefix;
        }
        int gap = cell.indexOf("  ");
        String client = gap < 0 ? cell : cell.substring(0, gap);
        return PROMPT.matcher(client).find() || CUT_SHORT.matcher(client).find() ? null : client;
    }

    private boolean isClientId(String prefix) {
        String cell = cells.getOrDefault(Column.CLIENT_ID, "");
        return cell.equals(prefix)
                || cell.startsWith(prefix + " ")
                || (cell.startsWith(prefix) && PROMPT.matcher(cell).find(prefix.length()));
    }

    /**
     * In a classic group, a member id is a prefix and a UUID. The prefix is the instance id of a static member
     * (KIP-345), and otherwise the client id. So a prefix that is not the client id is taken for an instance id.
     */
    private @Nullable String guessedInstanceId() {
        String prefix = MemberIds.prefix(id());
        String client = get(Column.CLIENT_ID);
        return prefix != null
                        && client != null
                        && !isClientId(prefix)
                        && !CUT_SHORT.matcher(client).find()
                        && Column.INSTANCE_ID.accepts(prefix)
                        && !prefix.isEmpty()
                ? prefix
                : null;
    }

    /** How well the cells agree with one another: 0 if they cannot be a row, and more for surer signs. */
    int plausibility() {
        String id = id();
        String client = requireNonNullElse(get(Column.CLIENT_ID), "");
        String prefix = MemberIds.prefix(id);
        if (hasSwallowedCells(id, client)) {
            return 0;
        }
        if (id == null) {
            boolean hasOwner = get(Column.HOST) != null || (isBlank(Column.MEMBER_ID) && !client.isEmpty());
            boolean hasBlanks =
                    Stream.of(Column.ASSIGNOR, Column.HOST, Column.CLIENT_ID).anyMatch(this::isBlank);
            return hasOwner && hasIdColumn() ? 0 : hasBlanks ? 1 : 3;
        }
        if (isBlank(Column.HOST)) {
            return 0;
        }
        String instance = get(Column.INSTANCE_ID);
        if (prefix != null && (instance == null ? isClientId(prefix) : instance.equals(prefix))) {
            return prefix.equals(client) || (instance != null && !client.isEmpty()) ? 5 : 4;
        }
        if (isBlank(Column.CLIENT_ID)) {
            // Without its client id, a classic member could be static or just cut short.
            return prefix == null && MemberIds.isUnique(id) ? 1 : 0;
        }
        return MemberIds.isUnique(id) ? (id.contains(" ") ? 2 : 3) : 1;
    }

    /** Whether a cell that may hold spaces fits only by taking in its neighbours. */
    private boolean hasSwallowedCells(@Nullable String id, String client) {
        String group = cells.getOrDefault(Column.GROUP, "");
        if (group.contains(" ")
                && (Line.hasCells(group)
                        || DIGITS.matcher(cells.getOrDefault(Column.TOPIC, "")).matches())) {
            return true;
        }
        // A version of four numbers looks like an address, but then the id begins with it too.
        if (client.contains(" ")
                && !client.equals(MemberIds.prefix(id))
                && (Line.hasCells(client) || ADDRESS.matcher(client).find())) {
            return true;
        }
        // Spaces come into an id only from its client id.
        String firstWord = id == null || !id.contains(" ") ? null : id.substring(0, id.indexOf(' '));
        return firstWord != null
                && (client.isEmpty() ? Column.FIGURE.accepts(firstWord) : !client.startsWith(firstWord));
    }

    private boolean isBlank(Column column) {
        return cells.getOrDefault(column, "-").isEmpty();
    }

    private @Nullable String assignmentCell() {
        return cells.getOrDefault(Column.CURRENT_ASSIGNMENT, cells.get(Column.ASSIGNMENT));
    }

    boolean namesItsPartitions() {
        return !requireNonNullElse(assignmentCell(), "(").startsWith("(");
    }

    /** The partition numbers by topic in a members view, or nothing if the cell is cut short or garbled. */
    Optional<Map<String, List<Integer>>> assignment() {
        String cell = requireNonNullElse(assignmentCell(), "");
        Map<String, List<Integer>> assignment = new HashMap<>();
        int count = 0;
        int end = cell.startsWith("-") ? 1 : 0;
        for (Matcher entry = ENTRY.matcher(cell); entry.find(); end = entry.end()) {
            for (String number : entry.group(entry.group(2) == null ? 3 : 2).split(",", -1)) {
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
        return whole && (!cells.containsKey(Column.PARTITIONS) || count == number(Column.PARTITIONS))
                ? Optional.of(assignment)
                : Optional.empty();
    }
}
