package dev.allot.assign.assignments;

import dev.allot.assign.history.Departed;
import dev.allot.core.group.Holdings;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Gathers what departed members held, most recent first, until the memory of them is full. */
final class Departures {
    /** Scaling in from 50 members to 1, one at a time, leaves claims on 3.5 times the partitions. */
    private static final int CLAIMS_PER_PARTITION = 4;

    private static final int LEAST_CLAIMS = 10_000;

    private final int mostMembers;
    private final long mostClaims;
    private final Holdings.Builder holdings = new Holdings.Builder();
    private final Set<String> ids = new HashSet<>();
    private final Map<String, String> instanceIds = new HashMap<>();

    Departures(int mostMembers, int partitions) {
        this.mostMembers = mostMembers;
        mostClaims = Math.max(LEAST_CLAIMS, (long) CLAIMS_PER_PARTITION * partitions);
    }

    void add(Holdings source, Predicate<String> isGone, Function<String, @Nullable String> instanceIdOf) {
        for (int holder = 0; holder < source.holders().size(); holder++) {
            String id = source.holders().get(holder);
            int claims = source.end(holder) - source.first(holder);
            if (claims > 0
                    && isGone.test(id)
                    && ids.size() < mostMembers
                    && (long) holdings.size() + claims <= mostClaims
                    && ids.add(id)) {
                holdings.copy(source, holder);
                String instanceId = instanceIdOf.apply(id);
                if (instanceId != null) {
                    instanceIds.put(id, instanceId);
                }
            }
        }
    }

    Departed build() {
        return new Departed(holdings.build(), instanceIds);
    }
}
