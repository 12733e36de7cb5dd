package dev.allot.cluster.steer;

import dev.allot.api.contract.Assignor;
import dev.allot.cluster.kafka.Snapshot;
import java.util.Optional;
import org.apache.kafka.common.GroupType;
import org.jspecify.annotations.Nullable;

/** Why a group cannot be steered at all, or not now, as far as its readings show. */
final class Obstacles {
    static final String NO_PLUG_IN =
            "Not every broker has Allot's assignor. Put allot-kafka-assignor.jar in libs/ on every broker, and add %s to group.consumer.assignors."
                    .formatted(Assignor.ALLOT_WEIGHTED.brokerClass());
    static final String NO_ACCESS =
            "Allot's user needs Read on the group, and Describe on the topic name %s.".formatted(SteeringMember.TOPIC);

    static final String OLD_COMMITS =
            "Some partition has not been seen to commit lately. A converted group could lose that offset when its consumers stop, so this group stays classic.";

    private Obstacles() {}

    /**
     * What in the group's setup rules steering out.
     *
     * @param classicAssignor the one that the group's classic members run, or null if that has not been seen
     */
    static Optional<String> ofSetup(
            String groupId, Snapshot.Shape group, boolean convertsClassic, @Nullable String classicAssignor) {
        if (group.isFleet()) {
            return Optional.of("A fleet shares out this group's partitions, by the loads that its workers report.");
        }
        if (!groupId.equals(groupId.trim())) {
            return Optional.of(
                    "The group's id begins or ends with a space. Kafka's client drops that, and would join another group.");
        }
        if (group.protocol() != GroupType.CLASSIC && !group.assignor().equals(Assignor.ALLOT_WEIGHTED.label)) {
            return Optional.of(
                    "The broker assigns this group with %s. Set group.remote.assignor=allot-weighted on its consumers."
                            .formatted(group.assignor()));
        }
        if (group.protocol() == GroupType.CONSUMER) {
            return Optional.empty();
        }
        if (!convertsClassic) {
            return Optional.of(
                    "The group uses the classic protocol. The service can steer it if convert-classic is set for its cluster.");
        }
        if (group.hasIgnoredTopics()) {
            return Optional.of(
                    "The group reads a topic that allot.watch.ignore-topics leaves out, so Allot cannot tell that converting it is safe.");
        }
        Assignor own = classicAssignor == null
                ? Assignor.RANGE
                : Assignor.named(classicAssignor).orElse(null);
        if (own == null || own.isOurs()) {
            return Optional.of("The group's own assignor, %s, may keep rules that the broker does not know."
                    .formatted(classicAssignor));
        }
        long sizes = group.topics().stream()
                .map(topic -> topic.partitions().size())
                .distinct()
                .count();
        return own == Assignor.RANGE && sizes < group.topics().size()
                ? Optional.of(
                        classicAssignor == null
                                ? "The group has topics of the same size, and its new members may join them under range. It turns classic to show its assignor, and is steered again if that is another."
                                : "Under range the consumers may join topics of the same size, which the broker would not keep together. If they join none, give them roundrobin first.")
                : Optional.empty();
    }
}
