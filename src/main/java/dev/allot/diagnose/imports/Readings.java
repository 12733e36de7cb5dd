package dev.allot.diagnose.imports;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Sorts a group's tables of one view into readings, and keeps the earliest and the latest. A table that repeats a
 * partition of the reading before it begins a new reading. Any other table is that reading's next page.
 */
final class Readings {
    private @Nullable Reading table;
    private @Nullable Reading open;
    private @Nullable Reading earliest;
    private @Nullable Reading latest;

    /** The reading that takes the rows under a header. */
    Reading under(Header header, int line) {
        if (table == null || table.line != line) {
            closeTable();
            table = new Reading(line, header.showsOwners(), header.showsOffsets());
        }
        return table;
    }

    /** None, one or two, the earlier first. */
    List<Reading> finish() {
        closeTable();
        closeReading();
        return earliest == null ? List.of() : latest == null ? List.of(earliest) : List.of(earliest, latest);
    }

    private void closeTable() {
        if (table != null && open != null && !table.repeats(open)) {
            open.add(table);
        } else if (table != null) {
            closeReading();
            open = table;
        }
        table = null;
    }

    private void closeReading() {
        if (open == null) {
            return;
        }
        if (earliest == null) {
            earliest = open;
        } else if (open.isOlderThan(earliest)) {
            latest = latest == null ? earliest : latest;
            earliest = open;
        } else if (latest == null || !open.isOlderThan(latest)) {
            latest = open;
        }
        open = null;
    }
}
