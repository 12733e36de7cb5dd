package dev.allot.cluster.steer;

import dev.allot.api.refusal.Refusal;
import dev.allot.assign.assignments.Assigner;
import dev.allot.assign.history.Leases;
import dev.allot.cluster.kafka.KafkaCluster;
import dev.allot.diagnose.imports.MemberIndex;
import java.time.Duration;

/**
 * What the steering of one cluster's groups shares.
 *
 * @param window the watch's, in milliseconds
 * @param lease how long a replica keeps a group without renewing its claim
 */
public record ClusterSteering(
        String cluster,
        SteeringRules rules,
        Coordinator coordinator,
        Leases leases,
        Assigner assigner,
        long window,
        Duration lease,
        Previews previews) {

    /** The lease outlasts a few readings that a hung broker has slowed. */
    public static ClusterSteering of(
            KafkaCluster cluster,
            SteeringRules rules,
            Leases leases,
            Assigner assigner,
            long window,
            Duration interval) {
        Duration lease = interval.multipliedBy(3).plusSeconds(30);
        return new ClusterSteering(
                cluster.name(),
                rules,
                new KafkaCoordinator(cluster, lease),
                leases,
                assigner,
                window,
                lease,
                new Previews());
    }

    String historyId(String groupId) {
        return MemberIndex.fit("kafka:" + cluster + ":" + groupId);
    }

    /** It throws a {@link Refusal} for a group that the settings do not list. */
    public void setPaused(String groupId, boolean paused) {
        if (!rules.lists(groupId)) {
            throw Refusal.invalid(
                    "",
                    "Allot does not steer this group. Only the setting allot.steer.%s.groups can change that."
                            .formatted(cluster));
        }
        leases.setPaused(historyId(groupId), paused);
    }
}
