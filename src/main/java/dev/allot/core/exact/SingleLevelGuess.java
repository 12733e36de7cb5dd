package dev.allot.core.exact;

import static dev.allot.core.group.Group.NOBODY;

import dev.allot.core.group.Group;
import dev.allot.core.group.Pools;
import java.util.Arrays;
import java.util.IntSummaryStatistics;
import java.util.Optional;

/**
 * A shortcut past {@link Levels}, whose flows are slow when there are many cohorts. If the members' counts are within
 * one of each other now, they can usually stay so, and this guesses that the whole group is one level. No assignment is
 * more even than that, so one that meets these quotas proves the guess right. If none does, the caller asks
 * {@link Levels} after all.
 */
final class SingleLevelGuess {
    /** Up to this many cohorts, {@link Levels} is so quick that a wrong guess is not worth the risk. */
    private static final int FEW_COHORTS = 100;

    private SingleLevelGuess() {}

    static Optional<Quotas> ifLikely(Group group, Pools pools, PartitionClasses partitionClasses) {
        if (group.cohorts().count() <= FEW_COHORTS
                || group.cohorts().haveLimits()
                || !holdersAreLevel(group, partitionClasses)) {
            return Optional.empty();
        }
        int partitions = group.cohorts().partitionsRead(group.topics());
        int[] quotas = new int[group.memberCount()];
        Arrays.fill(quotas, partitions / quotas.length);
        int[] spares = {partitions % quotas.length};
        return Optional.of(new Quotas(
                new int[pools.count()], new int[group.cohorts().count()], quotas, spares, new int[0], new int[0]));
    }

    /** Ignores members that hold nothing, since they have usually just joined. */
    private static boolean holdersAreLevel(Group group, PartitionClasses partitionClasses) {
        int[] held = new int[group.memberCount()];
        for (int ownedPart = 0; ownedPart < partitionClasses.ownedPartCount(); ownedPart++) {
            if (partitionClasses.owner(ownedPart) != NOBODY) {
                held[partitionClasses.owner(ownedPart)] += partitionClasses.ownedPartSize(ownedPart);
            }
        }
        IntSummaryStatistics counts =
                Arrays.stream(held).filter(count -> count > 0).summaryStatistics();
        return 2 * counts.getCount() > held.length && counts.getMax() - counts.getMin() <= 1;
    }
}
