package dev.allot.diagnose.imports;

import dev.allot.api.limits.Limit;
import dev.allot.api.limits.Limits;
import dev.allot.core.Budget;

/** Holds one import, all its groups together, to the limits of one request. */
final class ImportLimits {
    private static final int BYTES_PER_NAME = 1024;
    private static final int BYTES_PER_PARTITION = 96;
    private static final int BYTES_PER_MARK = 112;
    private static final int BYTES_PER_SUBSCRIPTION = 8;

    private final Limits limits;
    private final Budget budget;
    private long groups;
    private long members;
    private long topics;
    private long partitions;
    private long marks;
    private long subscriptions;

    ImportLimits(Limits limits, Budget budget) {
        this.limits = limits;
        this.budget = budget;
    }

    void addGroup() {
        Limit.GROUPS.check(limits, ++groups);
        reserve();
    }

    void addMember() {
        Limit.MEMBERS.check(limits, ++members);
        reserve();
    }

    void addTopic() {
        Limit.TOPICS.check(limits, ++topics);
        reserve();
    }

    void addPartitions(long count) {
        partitions += count;
        Limit.PARTITIONS.check(limits, partitions);
        reserve();
    }

    /** What one reading says of one partition. */
    void addMark() {
        marks++;
        reserve();
    }

    void addSubscriptions(long count) {
        subscriptions += count;
        Limit.SUBSCRIPTIONS.check(limits, subscriptions);
        reserve();
    }

    /** Reserves memory in steps of 256 KiB, so that most calls change nothing. */
    private void reserve() {
        long bytes = BYTES_PER_NAME * (groups + members + topics)
                + BYTES_PER_PARTITION * partitions
                + BYTES_PER_MARK * marks
                + BYTES_PER_SUBSCRIPTION * subscriptions;
        budget.reserve(Budget.Use.RESULTS, bytes >> 18 << 18);
    }
}
