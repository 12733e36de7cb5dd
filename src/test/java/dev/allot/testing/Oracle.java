package dev.allot.testing;

import static dev.allot.core.group.Group.NOBODY;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.ortools.Loader;
import com.google.ortools.graph.MinCostFlow;
import dev.allot.core.group.Assignment;
import dev.allot.core.group.Group;
import dev.allot.core.group.Topics;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The best score, found with none of our solver's ideas: partition by partition, by OR-Tools or by trying all. */
public final class Oracle {
    static {
        Loader.loadNativeLibraries();
    }

    private Oracle() {}

    /** A member's k-th partition costs 2k − 1, so that its partitions cost its count squared. */
    public static Score byOrTools(Group group, boolean topicsWithinOne) {
        Topics topics = group.topics();
        int partitions = topics.partitionCount();
        long step = partitions + 1L;
        int firstMember = partitions;
        int sink = firstMember + group.memberCount();
        int nextCell = sink + 1;
        MinCostFlow flow = new MinCostFlow();
        Map<Integer, int[]> choiceOfArc = new HashMap<>();
        int[] floors = new int[group.memberCount()];
        long unsettled = 0;
        for (int topic = 0; topic < topics.count(); topic++) {
            int[] subscribers = Score.subscribers(group, topic);
            unsettled += subscribers.length == 0 ? 0 : topics.size(topic);
            for (int member : subscribers) {
                int cell = nextCell++;
                int floor = topicsWithinOne ? topics.size(topic) / subscribers.length : 0;
                floors[member] += floor;
                unsettled -= floor;
                flow.setNodeSupply(cell, -floor);
                flow.addArcWithCapacityAndUnitCost(cell, firstMember + member, topicsWithinOne ? 1 : partitions, 0);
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
        for (int member = 0; member < floors.length; member++) {
            for (int k = floors[member] + 1; k <= partitions; k++) {
                flow.addArcWithCapacityAndUnitCost(firstMember + member, sink, 1, (2L * k - 1) * step * step * step);
            }
        }
        flow.setNodeSupply(sink, -unsettled);

        assertThat(flow.solve()).isEqualTo(MinCostFlow.Status.OPTIMAL);
        Assignment assignment = new Assignment(group);
        choiceOfArc.forEach((arc, choice) -> {
            if (flow.getFlow(arc) > 0) {
                assignment.assign(choice[0], choice[1]);
            }
        });
        flow.delete();
        return Score.of(group, assignment);
    }

    public static Score byTryingAll(Group group, boolean topicsWithinOne) {
        return search(group, topicsWithinOne, new Assignment(group), 0).orElseThrow();
    }

    private static Optional<Score> search(Group group, boolean topicsWithinOne, Assignment assignment, int partition) {
        if (partition == group.topics().partitionCount()) {
            return topicsWithinOne && Score.topicSkew(group, assignment) > 1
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
