package dev.allot.requests;

import static java.util.Objects.requireNonNull;

import dev.allot.contract.Names;
import dev.allot.limits.Limit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Reads lists of names, and shares equal lists and equal names. A list usually repeats the one before it, so it is
 * first compared with that, which allocates nothing.
 */
final class NameLists {
    private final JsonInput in;
    private final Limit nameLimit;
    private final Limit entryLimit;

    /** Whether null and "" are allowed, and both read as null. */
    private final boolean unknownAllowed;

    private final Map<String, String> names = new HashMap<>();
    private final Map<List<@Nullable String>, List<@Nullable String>> lists = new HashMap<>();
    private List<@Nullable String> last = List.of();

    /** The names of the last list as characters, once it has come twice in a row. */
    private char[][] lastSpelling = {};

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
        int same = 0;
        boolean more = in.nextItem();
        while (more && same < lastSpelling.length && in.isText(lastSpelling[same])) {
            same++;
            more = in.nextItem();
        }
        if (!more && same == last.size()) {
            return last;
        }

        int faults = in.faults().count();
        List<@Nullable String> list = new ArrayList<>(last.subList(0, same));
        for (; more; more = in.nextItem()) {
            list.add(readName());
            entryLimit.check(in.limits(), list.size());
        }
        if (in.faults().count() > faults) {
            return null;
        }
        boolean repeated = list.equals(last);
        lastSpelling = repeated && !list.contains(null)
                ? list.stream().map(name -> requireNonNull(name).toCharArray()).toArray(char[][]::new)
                : new char[0][];
        last = lists.computeIfAbsent(list, fresh -> {
            entries += fresh.size();
            entryLimit.check(in.limits(), entries);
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
                    nameLimit.check(in.limits(), names.size() + 1L);
                    Optional<String> wrong = Names.fault(name);
                    wrong.ifPresent(in::fault);
                    return wrong.isEmpty() ? name : null;
                });
    }
}
