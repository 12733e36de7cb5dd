package dev.allot.plugin.traffic;

import dev.allot.plugin.config.Log;
import dev.allot.traffic.offsets.Answers;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.GroupListing;
import org.apache.kafka.clients.admin.ListGroupsOptions;
import org.apache.kafka.common.GroupType;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;

/**
 * The topics of the groups that this broker assigns by load. The assignor names them when it runs. But a group may run
 * for days without a rebalance, and may come here from another coordinator meanwhile, so the cluster is also asked now
 * and then. A topic that neither has named for a while is dropped.
 */
final class WantedTopics {
    private static final int WINDOWS_BETWEEN_SEARCHES = 10;
    private static final int WINDOWS_KEPT = 3 * WINDOWS_BETWEEN_SEARCHES;

    private final String assignor;
    private final String nodeId;
    private final long windowNanos;
    private final Map<Uuid, Long> lastNamed = new ConcurrentHashMap<>();
    private long nextSearch = System.nanoTime();

    WantedTopics(String assignor, String nodeId, Duration window) {
        this.assignor = assignor;
        this.nodeId = nodeId;
        windowNanos = window.toNanos();
    }

    void add(Uuid topic) {
        lastNamed.put(topic, System.nanoTime());
    }

    Set<Uuid> current(Admin admin) throws InterruptedException {
        long now = System.nanoTime();
        if (now - nextSearch >= 0) {
            try {
                search(admin);
                nextSearch = now + WINDOWS_BETWEEN_SEARCHES * windowNanos;
            } catch (ExecutionException | TimeoutException e) {
                // This is usual while the broker starts, and must not stop the topics that are known from being read.
                Log.LOGGER.debug("allot-weighted could not list the groups: {}", Log.kinds(e));
                nextSearch = now + windowNanos;
            }
        }
        lastNamed.values().removeIf(named -> now - named > WINDOWS_KEPT * windowNanos);
        return Set.copyOf(lastNamed.keySet());
    }

    private void search(Admin admin) throws ExecutionException, InterruptedException, TimeoutException {
        List<String> groups = admin
                .listGroups(new ListGroupsOptions().withTypes(Set.of(GroupType.CONSUMER)))
                .valid()
                .get(Sampler.LIMIT.toMillis(), TimeUnit.MILLISECONDS)
                .stream()
                .map(GroupListing::groupId)
                .toList();
        Set<String> names =
                Answers.within(
                                Sampler.LIMIT,
                                admin.describeConsumerGroups(groups).describedGroups())
                        .values()
                        .stream()
                        .filter(group -> assignor.equals(group.partitionAssignor())
                                && group.coordinator().idString().equals(nodeId))
                        .flatMap(group -> group.members().stream())
                        .flatMap(member -> member.assignment().topicPartitions().stream())
                        .map(TopicPartition::topic)
                        .collect(Collectors.toSet());
        if (!names.isEmpty()) {
            Answers.within(Sampler.LIMIT, admin.describeTopics(names).topicNameValues())
                    .values()
                    .forEach(topic -> add(topic.topicId()));
        }
    }
}
