package dev.allot.cluster.steer;

import static java.util.Objects.requireNonNull;

import dev.allot.api.contract.AssignmentRequest;
import dev.allot.api.contract.Assignor;
import dev.allot.api.contract.GroupDescription;
import dev.allot.api.contract.GroupMember;
import dev.allot.api.contract.GroupOptions;
import dev.allot.api.contract.GroupTopic;
import dev.allot.assign.assignments.Assigner;
import dev.allot.cluster.kafka.Snapshot;
import dev.allot.core.Budget;
import dev.allot.core.group.Holdings;
import dev.allot.core.group.Topics;
import dev.allot.diagnose.imports.MemberIndex;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Asks the use case of /assignments for steps of several sizes, and picks the one that promises the most. */
record Proposer(Assigner assigner, @Nullable String historyId, int maxMoves) {
    /** A step must lower the {@link Estimate#strain strain} by this much, beyond the cost of its moves. */
    private static final double LEAST_GAIN = 0.015;

    /** What one move costs, as strain. */
    private static final double MOVE_COST = 0.005;

    /** A partition without any weight would be shared out by count, and so be moved for nothing. */
    private static final double LEAST_WEIGHT = 1e-6;

    Optional<Proposal> best(Estimate estimate, Sight sight) {
        // Where nobody has room, a gain could only come from noise in the estimate.
        if (Arrays.stream(estimate.loads(estimate.owners())).allMatch(load -> load >= 1)) {
            return Optional.empty();
        }
        ToDoubleFunction<Proposal> burden = step ->
                estimate.strain(step.owners()) + MOVE_COST * step.moves().size();
        double present = estimate.strain(estimate.owners());
        return IntStream.concat(
                        IntStream.iterate(1, moves -> moves < maxMoves, moves -> 2 * moves), IntStream.of(maxMoves))
                .mapToObj(moves -> propose(estimate, sight.group(), moves))
                .filter(step -> step.movesOnlyCommitted(sight))
                .min(Comparator.comparingDouble(burden))
                .filter(step -> burden.applyAsDouble(step) <= present - LEAST_GAIN);
    }

    Proposal propose(Estimate estimate, GroupDescription imported, int moves) {
        Snapshot.Shape shape = estimate.shape();
        Map<String, Integer> members = new HashMap<>();
        shape.members().forEach(member -> members.put(MemberIndex.fit(member.id()), members.size()));
        List<GroupTopic> topics = new ArrayList<>();
        for (Snapshot.TopicRange range : shape.ranges()) {
            Snapshot.LiveTopic topic = range.topic();
            double[] weights = range.indexes()
                    .mapToDouble(at -> Math.max(LEAST_WEIGHT, estimate.rates()[at] * estimate.cost(at)))
                    .toArray();
            topics.add(new GroupTopic(topic.name(), weights.length, topic.racks(), weights, null, null));
        }
        double[] capacities = estimate.capacities();
        // Behind a proxy all hosts look the same, so they are left out.
        List<GroupMember> readers = imported.members().stream()
                .map(member -> new GroupMember(
                        member.id(),
                        member.topics(),
                        null,
                        null,
                        member.instanceId(),
                        null,
                        null,
                        member.rack(),
                        capacities[requireNonNull(members.get(member.id()))],
                        null,
                        null,
                        null,
                        member.clientId()))
                .toList();
        GroupDescription group = new GroupDescription(
                topics,
                readers,
                imported.previous(),
                new GroupOptions(0.03, moves, null),
                null,
                imported.running(),
                null,
                null,
                true);
        String strategy = Assignor.ALLOT_WEIGHTED.strategy;
        Holdings next = assigner.assign(new AssignmentRequest(historyId, strategy, group, true, null), Budget.UNLIMITED)
                .response()
                .assignment();
        int[] owners = estimate.owners();
        next.forEachKnown(
                new Topics(topics.stream().map(GroupTopic::resolve).toList()),
                id -> requireNonNull(members.get(id)),
                (member, partition) -> owners[partition] = member);
        return new Proposal(estimate, new AssignmentRequest(historyId, strategy, group, null, null), owners);
    }
}
