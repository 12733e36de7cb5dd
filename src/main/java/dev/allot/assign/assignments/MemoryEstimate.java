package dev.allot.assign.assignments;

import static java.util.Objects.requireNonNullElse;

import dev.allot.api.contract.GroupDescription;
import dev.allot.api.contract.GroupTopic;
import dev.allot.core.Budget;
import dev.allot.core.group.Holdings;

/** Estimates what a request takes from the time it is read until its answer is written, the solver's network aside. */
public final class MemoryEstimate {
    private static final int PER_PARTITION = 56;
    private static final int PER_CLAIM = 32;
    private static final int PER_NAME = 640;
    private static final int PER_SUBSCRIPTION_ENTRY = 24;
    private static final int PER_RACK_LIST = 64;
    private static final int PER_WEIGHT = 32;

    private MemoryEstimate() {}

    /** Patterns make the subscriptions' size known only as they are resolved; until then, pass 0. */
    public static void reserve(GroupDescription group, long subscriptionEntries, Budget budget) {
        long bytes = PER_NAME * ((long) group.members().size() + group.topics().size())
                + PER_SUBSCRIPTION_ENTRY * subscriptionEntries;
        for (GroupTopic topic : group.topics()) {
            bytes += (long) topic.partitions()
                    * (PER_PARTITION
                            + (topic.replicaRacks() == null ? 0 : PER_RACK_LIST)
                            + (topic.weights() == null ? 0 : PER_WEIGHT)
                            + (topic.lag() == null && topic.consumed() == null ? 0 : PER_WEIGHT));
        }
        Holdings previous = requireNonNullElse(group.previous(), Holdings.EMPTY);
        bytes += (long) PER_CLAIM * previous.size()
                + PER_NAME
                        * ((long) previous.holders().size()
                                + previous.topicNames().size());
        budget.reserve(Budget.Use.REQUEST, bytes);
    }
}
