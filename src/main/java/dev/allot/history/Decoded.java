package dev.allot.history;

import dev.allot.contract.AssignmentResponse;
import dev.allot.contract.GroupDescription;
import dev.allot.contract.GroupMember;
import dev.allot.contract.GroupTopic;
import dev.allot.contract.Records;
import dev.allot.core.group.Holdings;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A group's latest generation as objects, with only what its next assignment and its polling workers need.
 *
 * @param token that of the stored entry
 */
record Decoded(String token, long generation, Past past, Map<String, Integer> holderById) {
    private static final int BYTES_PER_NAME = 640;
    private static final int BYTES_PER_NUMBER = 8;

    static Decoded of(HistoryStore.Entry entry, Past whole) {
        AssignmentResponse answer = whole.response();
        Map<String, Object> needed = Records.fields(answer);
        needed.keySet().removeAll(Set.of("plan", "members", "moves", "unassigned"));
        GroupDescription group = whole.request().group();
        Past past = new Past(
                whole.request().with(group.with(group.topics(), group.members(), null)),
                Records.create(AssignmentResponse.class, needed),
                whole.departed(),
                whole.carriedWeights());
        Map<String, Integer> holderById = new HashMap<>(2 * group.members().size());
        answer.assignment().holders().forEach(id -> holderById.put(id, holderById.size()));
        return new Decoded(entry.token(), entry.generation(), past, holderById);
    }

    Optional<Map<String, List<Integer>>> shareOf(String memberId) {
        return Optional.ofNullable(holderById.get(memberId)).map(past.response().assignment()::shareOf);
    }

    /** An estimate of the memory that it holds. */
    int bytes() {
        GroupDescription group = past.request().group();
        Holdings departed = past.departed().holdings();
        long names = 4L
                + group.members().size()
                + group.topics().size()
                + departed.holders().size();
        long numbers = (long) past.response().assignment().size() + departed.size();
        for (GroupTopic topic : past.weighedTopics()) {
            numbers += topic.partitions()
                    * Stream.of(topic.weights(), topic.lag(), topic.consumed(), topic.replicaRacks())
                            .filter(Objects::nonNull)
                            .count();
        }
        // Members that read the same share one list.
        Set<List<String>> lists = Collections.newSetFromMap(new IdentityHashMap<>());
        for (GroupMember member : group.members()) {
            numbers += member.topics() != null && lists.add(member.topics())
                    ? member.topics().size()
                    : 0;
        }
        return (int) Math.min(Integer.MAX_VALUE, BYTES_PER_NAME * names + BYTES_PER_NUMBER * numbers);
    }
}
