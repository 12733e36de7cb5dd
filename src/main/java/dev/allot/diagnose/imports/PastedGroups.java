package dev.allot.diagnose.imports;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The groups of one text, and what the lines between its tables say of them. */
final class PastedGroups {
    private static final String UNNAMED = "";

    /** What rpk prints above a group's table. */
    private static final Pattern SUMMARY =
            Pattern.compile("GROUP\\s++(.++)|(STATE|BALANCER|MEMBERS|COORDINATOR[A-Z-]*+|TOTAL-LAG)(?:\\s++(\\S++))?");

    private static final Pattern NOTICE =
            Pattern.compile("Consumer group '?([^']{1,1000}?)'? (is rebalancing|has no active members)");

    private static final Pattern COMMAND =
            Pattern.compile("(?:--group[\\s=]++|consumerProgress\\s.{0,200}?-g\\s++)([\"']?)([\\w.:-]++)\\1(?:\\s|$)");

    private final ImportLimits importLimits;
    private final Map<String, GroupRows> groups = new TreeMap<>();

    /** The group of a table that does not name one. */
    private String current = UNNAMED;

    PastedGroups(ImportLimits importLimits) {
        this.importLimits = importLimits;
    }

    GroupRows get(@Nullable String groupId) {
        return groups.computeIfAbsent(groupId == null ? current : groupId, first -> new GroupRows(importLimits));
    }

    /** Returns false if the line is no part of a summary. */
    boolean readSummary(String text) {
        Matcher summary = SUMMARY.matcher(text);
        if (!summary.matches()) {
            return false;
        }
        if (summary.group(1) != null) {
            turnTo(summary.group(1));
        } else if (summary.group(3) != null) {
            Column.titled(summary.group(2))
                    .filter(column -> column.accepts(summary.group(3)))
                    .ifPresent(column -> get(null).addState(new Row(Map.of(column, summary.group(3)))));
        }
        return true;
    }

    /** Takes what it can from a command, or from a notice of the tool. */
    void readChatter(String text) {
        Matcher command = COMMAND.matcher(text);
        Matcher notice = NOTICE.matcher(text);
        if (command.find()) {
            turnTo(command.group(2));
        }
        if (notice.find()) {
            turnTo(notice.group(1));
            get(null).draft.rebalancing |= notice.group(2).startsWith("is");
            get(null).stopped |= notice.group(2).startsWith("has");
        }
    }

    /** The first command is often not copied, so tables above the first name go with it. */
    private void turnTo(String groupId) {
        current = groupId;
        if (groups.containsKey(UNNAMED) && !groups.containsKey(groupId)) {
            groups.put(groupId, groups.remove(UNNAMED));
        }
    }

    /** In the order of their ids. */
    List<ImportedGroup> finish(TopicCounts counts) {
        return groups.entrySet().stream()
                .flatMap(group ->
                        group.getValue().finish(group.getKey().isEmpty() ? null : group.getKey(), counts).stream())
                .toList();
    }
}
