package dev.allot.plugin;

import dev.allot.core.group.Assignment;
import dev.allot.core.group.Group;
import dev.allot.core.group.Topics;
import dev.allot.plugin.config.Log;
import dev.allot.traffic.load.SteeringNote;
import dev.allot.traffic.load.Weights;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.common.Uuid;

/** Does what a {@link SteeringNote} says, as far as that is sound for the group as it is now. */
record NoteFollower(SteeredGroups.Steered steered, Group group, List<Uuid> topicIds) {

    /** The last target with the note's moves. Empty if the group has changed, and so needs a fresh assignment. */
    Optional<Assignment> target() {
        Assignment held = Assignment.asHeld(group);
        if (!steered.isUnchanged()
                || Arrays.stream(held.counts()).sum() != group.topics().partitionCount()) {
            return Optional.empty();
        }
        return Optional.of(steered.isNew() ? moved().orElse(held) : held);
    }

    /** The moves only make sense together, so one that does not fit spoils them all. */
    private Optional<Assignment> moved() {
        Map<Long, Integer> members = new HashMap<>();
        Arrays.stream(steered.keys()).forEach(key -> members.put(key, members.size()));
        Assignment next = Assignment.asHeld(group);
        for (SteeringNote.NotedMove move : steered.note().moves()) {
            int topic = topicIds.indexOf(move.partition().topic());
            int number = move.partition().number();
            int partition = group.topics().partition(topic, number);
            Integer to = members.get(move.to());
            if (partition == Topics.UNKNOWN
                    || to == null
                    || steered.keys()[next.memberOf(partition)] != move.from()
                    || !group.members().get(to).subscription().includes(topic)) {
                Log.LOGGER.info("allot-weighted ignores a steering step that does not fit the group.");
                return Optional.empty();
            }
            next.assign(partition, to);
        }
        return Optional.of(next);
    }

    /**
     * The group with the speeds and costs that steering has learnt. The rates are by partition, and may all be unknown.
     */
    Group weigh(double[] rates) {
        SteeringNote note = steered.note();
        Topics topics = group.topics();
        double[] weights = new double[rates.length];
        Arrays.setAll(weights, partition -> {
            int topic = topics.topicOf(partition);
            var name = new SteeringNote.PartitionId(topicIds.get(topic), partition - topics.first(topic));
            return rates[partition] * note.costs().getOrDefault(name, 1f);
        });
        double[] speeds = Arrays.stream(steered.keys())
                .mapToDouble(key -> note.speeds().getOrDefault(key, 1f))
                .toArray();
        return Weights.weigh(Weights.withCapacities(group, speeds), weights);
    }
}
