package dev.allot.assignments;

import static java.util.Objects.requireNonNullElse;

import dev.allot.contract.AssignmentRequest;
import dev.allot.core.group.Holdings;
import dev.allot.core.group.Topic;
import dev.allot.limits.Share;

/** Estimates what a request takes from the time it is read until its answer is written, the solver's network aside. */
public final class Footprint {
    private static final int PER_PARTITION = 56;
    private static final int PER_CLAIM = 32;
    private static final int PER_NAME = 640;
    private static final int PER_SUBSCRIPTION_ENTRY = 24;
    private static final int PER_RACK_LIST = 64;
    private static final int PER_WEIGHT = 32;

    private Footprint() {}

    /** Patterns make the subscriptions' size known only as they are resolved; until then, pass 0. */
    public static void reserve(AssignmentRequest request, long subscriptionEntries, Share share) {
        long bytes =
                PER_NAME * ((long) request.members().size() + request.topics().size())
                        + PER_SUBSCRIPTION_ENTRY * subscriptionEntries;
        for (Topic topic : request.topics()) {
            bytes += (long) topic.partitions()
                    * (PER_PARTITION
                            + (topic.replicaRacks() == null ? 0 : PER_RACK_LIST)
                            + (topic.weights() == null ? 0 : PER_WEIGHT));
        }
        Holdings previous = requireNonNullElse(request.previous(), Holdings.EMPTY);
        bytes += (long) PER_CLAIM * previous.size()
                + PER_NAME
                        * ((long) previous.holders().size()
                                + previous.topicNames().size());
        share.reserve(Share.Use.REQUEST, bytes);
    }
}
