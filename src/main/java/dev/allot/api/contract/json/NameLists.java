package dev.allot.api.contract.json;

import dev.allot.api.contract.Names;
import dev.allot.api.limits.Limit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Reads lists of names whose order means nothing, and shares equal lists and equal names. A member's topics usually
 * repeat those of the one before it, and are then not even decoded.
 */
final class NameLists {
    private final JsonInput in;
    private final Limit nameLimit;
    private final Limit entryLimit;

    /** For racks: null and "" are allowed and both read as null, and a name may repeat. */
    private final boolean unknownAllowed;

    private final Map<String, String> names = new HashMap<>();
    private final Map<List<@Nullable String>, List<@Nullable String>> lists = new HashMap<>();
    private List<@Nullable String> last = List.of();

    // Where the last list stands among the bytes of the body.
    private int lastStart = -1;
    private int lastEnd;

    private long entries;

    static NameLists ofTopics(JsonInput in) {
        return new NameLists(in, Limit.TOPIC_NAMES, Limit.SUBSCRIPTIONS, false);
    }

    static NameLists ofRacks(JsonInput in) {
        return new NameLists(in, Limit.RACKS, Limit.REPLICAS, true);
    }

    private NameLists(JsonInput in, Limit nameLimit, Limit entryLimit, boolean unknownAllowed) {
        this.in = in;
        this.nameLimit = nameLimit;
        this.entryLimit = entryLimit;
        this.unknownAllowed = unknownAllowed;
    }

    /** Null after a fault. */
    @Nullable
    List<@Nullable String> read() {
        if (!in.isList()) {
            return null;
        }
        // Lists of racks are too short for a comparison of their bytes to pay.
        if (!unknownAllowed && in.skipIfRepeats(lastStart, lastEnd)) {
            return last;
        }

        int start = unknownAllowed ? 0 : in.offset();
        int faults = in.faults.count();
        List<@Nullable String> list = new ArrayList<>();
        while (in.nextItem()) {
            list.add(readName());
            entryLimit.check(in.limits, list.size());
        }
        if (in.faults.count() > faults) {
            return null;
        }
        list.sort(Comparator.nullsFirst(Comparator.<String>naturalOrder()));
        list = unknownAllowed ? list : list.stream().distinct().toList();
        lastStart = start;
        lastEnd = unknownAllowed ? 0 : in.offset() + 1;
        last = lists.computeIfAbsent(list, fresh -> {
            entries += fresh.size();
            entryLimit.check(in.limits, entries);
            return Collections.unmodifiableList(fresh);
        });
        return last;
    }

    @Nullable
    String readName() {
        String text = unknownAllowed && in.isNull() ? null : in.text();
        return text == null || (unknownAllowed && text.isEmpty())
                ? null
                : names.computeIfAbsent(text, name -> {
                    nameLimit.check(in.limits, names.size() + 1L);
                    Optional<String> wrong = Names.fault(name);
                    wrong.ifPresent(in::fault);
                    return wrong.isEmpty() ? name : null;
                });
    }
}
