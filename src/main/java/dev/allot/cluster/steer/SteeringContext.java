package dev.allot.cluster.steer;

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
 * @param effort for how long it goes on to further groups after a reading
 */
public record SteeringContext(
        String cluster,
        SteeringRules rules,
        Coordinator coordinator,
        Leases leases,
        Assigner assigner,
        long window,
        Duration lease,
        Duration effort) {
    /** The lease outlasts a few readings that a hung broker has slowed. A member stays through three windows without a reading, so that a short outage does not undo the steps. */
    public static SteeringContext of(
            KafkaCluster cluster,
            SteeringRules rules,
            Leases leases,
            Assigner assigner,
            Duration window,
            Duration interval) {
        return new SteeringContext(
                cluster.name(),
                rules,
                new KafkaCoordinator(cluster, window.multipliedBy(3).plusSeconds(30)),
                leases,
                assigner,
                window.toMillis(),
                interval.multipliedBy(3).plusSeconds(30),
                interval.dividedBy(4));
    }

    String historyId(String groupId) {
        return MemberIndex.fit("kafka:" + cluster + ":" + groupId);
    }
}
