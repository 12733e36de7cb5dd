package dev.allot.cluster.steer;

import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.clients.consumer.RoundRobinAssignor;
import org.apache.kafka.common.Cluster;

/** An assignor whose assignments carry user data, as those of librdkafka's cooperative-sticky can. */
public final class WithUserData extends RoundRobinAssignor {

    @Override
    public GroupAssignment assign(Cluster metadata, GroupSubscription group) {
        Map<String, Assignment> assignments =
                new HashMap<>(super.assign(metadata, group).groupAssignment());
        assignments.replaceAll((member, plain) -> new Assignment(plain.partitions(), ByteBuffer.wrap(new byte[] {1})));
        return new GroupAssignment(assignments);
    }
}
