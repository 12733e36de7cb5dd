package dev.allot.cluster.kafka;

import static java.util.Objects.requireNonNull;

import dev.allot.api.refusal.Reason;
import dev.allot.api.refusal.Refusal;
import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.GroupListing;
import org.apache.kafka.clients.admin.ListGroupsOptions;

/** One connection to a cluster, through which it is read again and again. */
public final class ClusterReader implements AutoCloseable {
    public final Brokers brokers;

    /** The time that one reading may take. */
    public final Duration timeout;

    /** The groups that cannot be described, and that would spoil the answer for others in the same request. */
    final Set<String> describedApart = new HashSet<>();

    public ClusterReader(Brokers brokers, Duration timeout) {
        this.brokers = brokers;
        this.timeout = timeout;
    }

    public Collection<GroupListing> consumerGroups() throws ExecutionException, InterruptedException {
        return brokers.list(ListGroupsOptions.forConsumerGroups(), timeout);
    }

    /** It throws a {@link Refusal} if there is no such consumer group. */
    public Snapshot snapshot(String groupId) throws ExecutionException, InterruptedException {
        ClusterReading reading =
                new ClusterReading(this, Set.of(), topic -> true, id -> List.of(), id -> Collections.emptySortedMap());
        List<DescribedGroup> described = reading.describe(List.of(groupId));
        if (described.isEmpty()) {
            throw new ExecutionException(reading.failed.get(groupId));
        }
        if (!described.get(0).exists) {
            throw noConsumerGroup(brokers.list(new ListGroupsOptions(), timeout).stream()
                    .filter(listed -> listed.groupId().equals(groupId))
                    .findFirst());
        }
        return requireNonNull(reading.snapshots(described).get(groupId));
    }

    private static Refusal noConsumerGroup(Optional<GroupListing> other) {
        return Reason.NOT_FOUND.refusal(other.map(GroupListing::protocol)
                .map(protocol -> switch (protocol) {
                    case "connect" ->
                        "This is a group of Kafka Connect workers, which share out tasks, not partitions. A sink connector's consumers are in the group connect-NAME.";
                    case "share" ->
                        "This is a share group. Its members read partitions together, so there is no assignment to balance.";
                    case "streams" ->
                        "This is a streams group (KIP-1071), whose tasks the broker places. It takes no partition assignor.";
                    default -> "This is no consumer group: its protocol type is '%s'.".formatted(protocol);
                })
                .orElse("The cluster has no consumer group with this id. List its groups to check the spelling."));
    }

    @Override
    public void close() {
        brokers.close();
    }
}
