package dev.allot.cluster.steer;

import dev.allot.cluster.kafka.Snapshot;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import org.apache.kafka.common.GroupType;
import org.jspecify.annotations.Nullable;

/**
 * What decides whether a classic group may be converted, and may stay so.
 *
 * <p>When a classic group stops, Kafka keeps its offsets for the retention time from then on. A converted group counts
 * that time from each partition's last commit instead, and so could lose a quiet partition's offset at once. Allot
 * therefore keeps a group converted only while all its commits are fresh.
 *
 * @param assignor the one that the classic members run, or null if that has not been seen
 * @param members those that were seen to run it
 * @param partitions how many the group had when its commits were seen
 * @param safeUntil until when those commits are fresh enough
 */
record Conversion(@Nullable String assignor, List<String> members, int partitions, long safeUntil) {
    static final Conversion UNSEEN = new Conversion(null, List.of(), 0, 0);

    /** A stopped group's offsets may expire sooner by one part in so many of the retention time. */
    static final int RETENTION_PARTS = 50;

    /** The retention is the brokers', in milliseconds, or 0 if it is not known. */
    Conversion after(Sight sight, long retention) {
        Snapshot.Shape group = sight.shape();
        int size = group.partitions().size();
        long until = Math.max(
                size == partitions ? safeUntil : 0,
                sight.now() - sight.longestWithoutCommit() + retention / RETENTION_PARTS);
        // A classic group shows no assignor while it rebalances.
        if (group.protocol() == GroupType.CLASSIC && !group.rebalancing()) {
            return new Conversion(group.assignor(), group.memberIds(), size, until);
        }
        // A deploy may have changed the assignor, and a converted group does not show that.
        boolean isReplaced =
                group.protocol() != GroupType.CLASSIC && Collections.disjoint(Set.copyOf(members), group.memberIds());
        return new Conversion(isReplaced ? null : assignor, isReplaced ? List.of() : members, size, until);
    }

    boolean keepsOffsetsOf(Sight sight) {
        return sight.shape().protocol() == GroupType.CONSUMER || sight.now() < safeUntil;
    }
}
