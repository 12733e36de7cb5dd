package dev.allot.plugin;

import dev.allot.plugin.config.Log;
import dev.allot.plugin.config.Settings;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.jspecify.annotations.Nullable;

/**
 * Watches the logs' ends for a broker's assignor, which may not wait for I/O. It watches every topic, since the rates
 * must be there when a group first asks.
 *
 * <p>A broker makes a new assignor whenever it reads its settings, and closes none. So they share a sampler, whose thread
 * ends once none of them is left.
 */
final class Sampler {
    private static final Map<List<?>, WeakReference<Sampler>> RUNNING = new HashMap<>();

    private final Map<Uuid, Growth> topics = new ConcurrentHashMap<>();

    static synchronized Sampler shared(Map<String, Object> client, Duration window) {
        RUNNING.values().removeIf(reference -> reference.refersTo(null));
        List<?> key = Arrays.asList(client.get("client.id"), client.get("bootstrap.servers"), window);
        WeakReference<Sampler> known = RUNNING.get(key);
        Sampler sampler = known == null ? null : known.get();
        if (sampler == null) {
            sampler = new Sampler();
            WeakReference<Sampler> reference = new WeakReference<>(sampler);
            RUNNING.put(key, reference);
            Thread thread = new Thread(new Loop(reference, sampler.topics, client, window), "allot-sampler");
            thread.setDaemon(true);
            thread.start();
        }
        return sampler;
    }

    double @Nullable [] rates(Uuid topic) {
        Growth growth = topics.get(topic);
        return growth == null ? null : growth.rates();
    }

    private static final class Loop implements Runnable {
        private final WeakReference<Sampler> wanted;
        private final Map<Uuid, Growth> topics;
        private final Map<String, Object> client;
        private final Duration window;
        private int failures;

        Loop(WeakReference<Sampler> wanted, Map<Uuid, Growth> topics, Map<String, Object> client, Duration window) {
            this.wanted = wanted;
            this.topics = topics;
            this.client = client;
            this.window = window;
        }

        @Override
        public void run() {
            try {
                while (pause(failures * 1000L)) {
                    try {
                        sampleWhileWanted();
                    } catch (ExecutionException | RuntimeException e) {
                        // One failure is usual while the broker starts.
                        if (++failures == 2) {
                            Log.LOGGER.warn(
                                    "allot-weighted cannot learn the traffic from {}, and keeps what it knew. Check {}*: {}",
                                    client.get("bootstrap.servers"),
                                    Settings.SAMPLER,
                                    Log.kinds(e));
                        }
                    }
                }
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        }

        /** Each failure gets a new client, which reads renewed certificates. */
        private void sampleWhileWanted() throws ExecutionException, InterruptedException {
            Admin admin = Admin.create(client);
            try {
                // A millisecond for each partition keeps it light on a large cluster.
                while (pause(sample(admin))) {
                    failures = 0;
                }
            } finally {
                admin.close(Duration.ZERO);
            }
        }

        /** For a tenth of the window at least, and a window at most. Tells whether to go on. */
        private boolean pause(long millis) throws InterruptedException {
            Thread.sleep(Math.max(window.toMillis() / 10, Math.min(window.toMillis(), millis)));
            return !wanted.refersTo(null);
        }

        /** Tells how many partitions it read. */
        private int sample(Admin admin) throws ExecutionException, InterruptedException {
            Collection<TopicDescription> described = admin.describeTopics(
                            admin.listTopics().names().get())
                    .allTopicNames()
                    .get()
                    .values();
            List<TopicPartition> partitions = described.stream()
                    .flatMap(topic -> topic.partitions().stream()
                            .filter(info ->
                                    info.leader() != null && !info.leader().isEmpty())
                            .map(info -> new TopicPartition(topic.name(), info.partition())))
                    .toList();
            Offsets offsets = Offsets.read(admin, partitions, OffsetSpec.latest());
            topics.keySet()
                    .retainAll(described.stream().map(TopicDescription::topicId).collect(Collectors.toSet()));
            for (TopicDescription topic : described) {
                double[] ends = new double[topic.partitions().size()];
                Arrays.setAll(ends, number -> offsets.of(new TopicPartition(topic.name(), number)));
                topics.computeIfAbsent(topic.topicId(), id -> new Growth(window))
                        .add(offsets.nanos(), ends);
            }
            return partitions.size();
        }
    }
}
