package dev.allot.testing;

import static dev.allot.core.group.Group.NOBODY;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.ortools.Loader;
import com.google.ortools.graph.MinCostFlow;
import com.google.ortools.graph.MinCostFlowBase.Status;
import dev.allot.core.group.Assignment;
import dev.allot.core.group.Group;
import dev.allot.core.group.Member;
import dev.allot.core.group.Topics;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The best score, found with none of our solver's ideas: partition by partition, by OR-Tools or by trying all. There is
 * none where the rules cannot be kept.
 */
public final class Oracle {
    static {
        Loader.loadNativeLibraries();
    }

    private Oracle() {}

    /** A member's or a host's k-th partition costs 2k − 1, so that its partitions cost its count squared. */
    public static Optional<Score> byOrTools(Group group, boolean topicsWithinOne) {
        Topics topics = group.topics();
        int partitions = topics.partitionCount();
        long step = IntStream.range(0, partitions)
                        .map(unit -> group.ownership().stakes(unit).ofOwner())
                        .sum()
                + 1L;
        long square = step * step;
        boolean rules = group.members().stream().anyMatch(member -> member.host() != null || member.draining());
        long hostCost = rules ? square * step : 0;
        // A cycle passes the sink once, so it changes at most two hosts.
        long memberCost = rules ? 4 * step * hostCost : square * step;
        int firstMember = partitions;
        int sink = firstMember + group.memberCount();
        int nextNode = sink + 1;
        MinCostFlow flow = new MinCostFlow();
        Map<Integer, int[]> choiceOfArc = new HashMap<>();
        int[] floors = new int[group.memberCount()];
        long unsettled = 0;
        for (int topic = 0; topic < topics.count(); topic++) {
            int[] subscribers = Score.subscribers(group, topic);
            unsettled += subscribers.length == 0 ? 0 : topics.size(topic);
            for (int partition = topics.first(topic);
                    group.options().allowUnassigned() && subscribers.length > 0 && partition < topics.end(topic);
                    partition++) {
                // Leaving one out costs more than any member's last partition, and one with an owner costs twice that.
                long cost = (1L + Score.owned(group, partition)) * 16L * step * memberCost
                        + Score.moved(group, partition, NOBODY) * step
                        + Score.notReturned(group, partition, NOBODY);
                flow.addArcWithCapacityAndUnitCost(partition, sink, 1, cost);
            }
            for (int member : subscribers) {
                int cell = nextNode++;
                boolean shares = topicsWithinOne && !group.members().get(member).draining();
                int floor = shares ? topics.size(topic) / Score.sharers(group, topic).length : 0;
                floors[member] += floor;
                unsettled -= floor;
                flow.setNodeSupply(cell, -floor);
                flow.addArcWithCapacityAndUnitCost(cell, firstMember + member, shares ? 1 : partitions, 0);
                for (int partition = topics.first(topic); partition < topics.end(topic); partition++) {
                    long cost =
                            (Score.crossRack(group, partition, member) * step + Score.moved(group, partition, member))
                                            * step
                                    + Score.notReturned(group, partition, member);
                    choiceOfArc.put(
                            flow.addArcWithCapacityAndUnitCost(partition, cell, 1, cost),
                            new int[] {partition, member});
                    flow.setNodeSupply(partition, 1);
                }
            }
        }
        for (List<Integer> host : IntStream.range(0, floors.length)
                .boxed()
                .collect(Collectors.groupingBy(member -> Score.host(group, member)))
                .values()) {
            int node = nextNode++;
            for (int member : host) {
                Member rule = group.members().get(member);
                for (int k = floors[member] + 1; k <= Math.min(partitions, rule.cap()); k++) {
                    flow.addArcWithCapacityAndUnitCost(
                            firstMember + member,
                            node,
                            1,
                            (2L * k - 1 + (rule.draining() ? 4 * step : 0)) * memberCost);
                }
            }
            for (int k = host.stream().mapToInt(member -> floors[member]).sum() + 1; k <= partitions; k++) {
                flow.addArcWithCapacityAndUnitCost(node, sink, 1, (2L * k - 1) * hostCost);
            }
        }
        flow.setNodeSupply(sink, -unsettled);
        Status status = flow.solve();
        assertThat(status).isIn(Status.OPTIMAL, Status.INFEASIBLE);

        Assignment assignment = new Assignment(group);
        choiceOfArc.forEach((arc, choice) -> {
            if (status == Status.OPTIMAL && flow.getFlow(arc) > 0) {
                assignment.assign(choice[0], choice[1]);
            }
        });
        flow.delete();
        return status == Status.OPTIMAL && Score.keepsCaps(group, assignment)
                ? Optional.of(Score.of(group, assignment))
                : Optional.empty();
    }

    public static Optional<Score> byTryingAll(Group group, boolean topicsWithinOne) {
        return search(group, topicsWithinOne, new Assignment(group), 0);
    }

    private static Optional<Score> search(Group group, boolean topicsWithinOne, Assignment assignment, int partition) {
        if (partition == group.topics().partitionCount()) {
            return !Score.keepsCaps(group, assignment) || (topicsWithinOne && Score.topicSkew(group, assignment) > 1)
                    ? Optional.empty()
                    : Optional.of(Score.of(group, assignment));
        }
        int[] subscribers = Score.subscribers(group, group.topics().topicOf(partition));
        List<Score> scores = new ArrayList<>();
        for (int member : subscribers.length == 0 ? new int[] {NOBODY} : subscribers) {
            assignment.assign(partition, member);
            search(group, topicsWithinOne, assignment, partition + 1).ifPresent(scores::add);
        }
        return scores.stream().min(Comparator.naturalOrder());
    }
}
