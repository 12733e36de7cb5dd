package dev.allot.assign.history;

import dev.allot.api.contract.AssignmentRequest;
import dev.allot.api.contract.AssignmentResponse;
import dev.allot.api.contract.GroupDescription;
import dev.allot.api.contract.GroupMember;
import dev.allot.api.contract.GroupTopic;
import dev.allot.api.contract.Records;
import dev.allot.core.group.Holdings;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that a group's next assignment may know of its earlier ones.
 *
 * @param carriedWeights the weights that the assignment used, where they came from history and not from the request
 */
public record Past(
        AssignmentRequest request,
        AssignmentResponse response,
        Departed departed,
        @Nullable List<GroupTopic> carriedWeights) {
    private static final int BYTES_PER_NAME = 640;
    private static final int BYTES_PER_NUMBER = 8;

    /** Without the large parts that no later assignment reads. */
    Past trimmed() {
        Map<String, Object> needed = Records.fields(response);
        needed.keySet().removeAll(Set.of("plan", "members", "moves", "before", "unassigned"));
        GroupDescription group = request.group();
        return new Past(
                request.with(group.with(group.topics(), group.members(), null)),
                Records.create(AssignmentResponse.class, needed),
                departed,
                carriedWeights);
    }

    /** An estimate of the memory that it holds. */
    long bytes() {
        GroupDescription group = request().group();
        Holdings gone = departed.holdings();
        long names = 4L
                + group.members().size()
                + group.topics().size()
                + gone.holders().size();
        long numbers = (long) response().assignment().size() + gone.size();
        for (GroupTopic topic : topicsAsWeighted()) {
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
        return BYTES_PER_NAME * names + BYTES_PER_NUMBER * numbers;
    }

    /** The request's topics, whole, with the weights that were in force. */
    List<GroupTopic> topicsWithWeights() {
        Map<String, GroupTopic> weighed =
                topicsAsWeighted().stream().collect(Collectors.toMap(GroupTopic::name, topic -> topic));
        return request.group().topics().stream()
                .map(topic -> Records.with(
                        topic,
                        "weights",
                        weighed.getOrDefault(topic.name(), topic).weights()))
                .toList();
    }

    /** The names and sizes of the topics, with the weights that were in force. */
    public List<GroupTopic> topicsAsWeighted() {
        return carriedWeights != null ? carriedWeights : request.group().topics();
    }
}
