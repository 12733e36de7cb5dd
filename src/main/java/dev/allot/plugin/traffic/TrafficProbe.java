package dev.allot.plugin.traffic;

import dev.allot.core.group.Topic;
import dev.allot.core.group.Topics;
import dev.allot.plugin.config.ConsumerSettings;
import dev.allot.traffic.offsets.Answers;
import dev.allot.traffic.offsets.Offsets;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.TopicPartition;

/**
 * Asks the brokers during a rebalance, with the consumer's own connection settings. Nobody closes an assignor, so the
 * client and its thread last for one call.
 *
 * <p>The records' timestamps tell at once how many came lately. But producers set them, and may set any. Where they are
 * in doubt, it also watches the logs grow for a moment.
 */
public final class TrafficProbe implements TrafficSource {
    private static final Duration LONGEST = Duration.ofSeconds(5);

    private final Map<String, Object> client;
    private final Duration limit;

    public TrafficProbe(ConsumerSettings consumer) {
        // The leader sends no heartbeat while it assigns, because Kafka's AbstractCoordinator holds the lock that the
        // heartbeat thread needs.
        Duration third = consumer.session().dividedBy(3);
        limit = third.compareTo(LONGEST) < 0 ? third : LONGEST;
        client = consumer.forAdmin("-allot", limit);
    }

    @Override
    public Map<String, double[]> rates(Topics topics, Duration stretch)
            throws ExecutionException, InterruptedException, TimeoutException {
        if (topics.count() == 0) {
            return Map.of();
        }
        // Making a client may wait for a name server or a login, under no time limit.
        FutureTask<Map<String, double[]>> task = new FutureTask<>(() -> {
            Admin admin = Admin.create(client);
            try {
                return measure(admin, topics, stretch);
            } finally {
                Thread.interrupted();
                admin.close(Duration.ZERO);
            }
        });
        Thread thread = new Thread(task, "allot-traffic");
        thread.setDaemon(true);
        thread.start();
        try {
            return task.get(limit.toMillis(), TimeUnit.MILLISECONDS);
        } finally {
            task.cancel(true);
        }
    }

    private Map<String, double[]> measure(Admin admin, Topics topics, Duration stretch)
            throws ExecutionException, InterruptedException {
        // The consumer's own metadata may be minutes old, and still name a leader that has died.
        Collection<TopicPartition> online = Offsets.online(
                Answers.within(limit, admin.describeTopics(topics.names()).topicNameValues())
                        .values());
        Offsets before = Offsets.read(admin, online, OffsetSpec.latest(), limit.dividedBy(3));
        // A broker that has not answered is not asked again.
        Set<TopicPartition> partitions = before.found().keySet();
        TimedCounts counts = count(admin, before, stretch);
        if (!partitions.stream().allMatch(counts::isUpToDate)) {
            Thread.sleep(limit.toMillis() / 10);
            counts = count(admin, Offsets.read(admin, partitions, OffsetSpec.latest(), limit.dividedBy(5)), stretch);
        }
        Map<String, double[]> rates = new HashMap<>();
        for (Topic topic : topics.all()) {
            rates.put(topic.name(), counts.rates(topic, before));
        }
        return rates;
    }

    private TimedCounts count(Admin admin, Offsets ends, Duration stretch) throws InterruptedException {
        long now = System.currentTimeMillis();
        return new TimedCounts(
                ends,
                lookUp(admin, ends, OffsetSpec.forTimestamp(now - stretch.toMillis())),
                lookUp(admin, ends, OffsetSpec.maxTimestamp()),
                now,
                stretch);
    }

    /**
     * Empty if the brokers do not answer, since the probe can do without. The newest timestamp needs Kafka 3.0
     * (KIP-734), and a lookup on a tiered topic (KIP-405) can be slow.
     */
    private Offsets lookUp(Admin admin, Offsets ends, OffsetSpec which) throws InterruptedException {
        try {
            return Offsets.read(admin, ends.found().keySet(), which, limit.dividedBy(8));
        } catch (ExecutionException unanswered) {
            return new Offsets(ends.nanos(), Map.of());
        }
    }
}
