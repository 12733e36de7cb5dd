package dev.allot.cluster.steer;

import dev.allot.api.contract.Assignor;
import dev.allot.cluster.kafka.Snapshot;
import dev.allot.cluster.timeline.Timeline;
import dev.allot.diagnose.evidence.PaceVerdict;
import java.util.Optional;
import org.apache.kafka.common.GroupType;
import org.jspecify.annotations.Nullable;

/** Why a group cannot be steered at all, or not now, as far as its readings show. */
final class Obstacles {
    static final String NO_PLUG_IN =
            "The group's coordinator does not have Allot's assignor. Put allot-kafka-assignor.jar in libs/ on every broker, and add %s to group.consumer.assignors."
                    .formatted(Assignor.ALLOT_WEIGHTED.brokerClass());
    static final String NO_ACCESS =
            "Allot's user needs Read on the group, and Describe on the topic name %s.".formatted(SteeringMember.TOPIC);

    private Obstacles() {}

    /**
     * What in the group's setup rules steering out.
     *
     * @param classicAssignor the one that the group's classic members run, or null if that has not been seen
     */
    static Optional<String> ofSetup(Snapshot.Shape group, boolean convertsClassic, @Nullable String classicAssignor) {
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
                        "Under range the consumers may join topics of the same size, which the broker would not keep together. If they join none, give them roundrobin first.")
                : Optional.empty();
    }

    /**
     * Whether some partition is unowned, unreadable, stuck, or has records with no sign of being read. A move cures none
     * of these, and would hide them or restart their retries.
     */
    static boolean isHeldUp(Timeline timeline) {
        return timeline.shape().owners().contains(-1)
                || !timeline.knowsAllEnds()
                || timeline.paces().overall() == PaceVerdict.SILENT
                || timeline.paces().stuck().findAny().isPresent()
                || timeline.all().anyMatch(timeline::isUnread);
    }
}
