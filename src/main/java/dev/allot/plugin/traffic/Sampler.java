package dev.allot.plugin.traffic;

import dev.allot.plugin.config.Log;
import dev.allot.plugin.config.Settings;
import dev.allot.traffic.offsets.Answers;
import dev.allot.traffic.offsets.Offsets;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.TopicCollection;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.errors.UnknownTopicIdException;
import org.jspecify.annotations.Nullable;

/**
 * Watches the log ends of the {@link WantedTopics} for a broker's assignor, which runs on the coordinator's thread and
 * must not wait for I/O.
 *
 * <p>Kafka's {@code GroupCoordinatorConfig} makes new assignors each time it is built, and closes none. So they share a
 * sampler. Its thread holds it only weakly, and ends once the last assignor has been garbage-collected.
 */
public final class Sampler {
    static final Duration LIMIT = Duration.ofSeconds(10);

    private static final Map<List<?>, WeakReference<Sampler>> RUNNING = new HashMap<>();

    private final Map<Uuid, Growth> growths = new ConcurrentHashMap<>();
    private final WantedTopics wanted;

    private Sampler(WantedTopics wanted) {
        this.wanted = wanted;
    }

    /** Throws a {@link org.apache.kafka.common.config.ConfigException} for a bad value in the broker's properties. */
    public static synchronized Sampler shared(Map<String, ?> broker, String assignor, Duration window) {
        Map<String, Object> client = SamplerClient.settings(broker);
        RUNNING.values().removeIf(reference -> reference.refersTo(null));
        List<?> key = Arrays.asList(client.get("client.id"), client.get("bootstrap.servers"), window);
        WeakReference<Sampler> known = RUNNING.get(key);
        Sampler sampler = known == null ? null : known.get();
        if (sampler == null) {
            sampler = new Sampler(new WantedTopics(assignor, String.valueOf(broker.get("node.id")), window));
            WeakReference<Sampler> reference = new WeakReference<>(sampler);
            RUNNING.put(key, reference);
            Thread thread = new Thread(
                    new SamplerLoop(reference, sampler.growths, sampler.wanted, client, window), "allot-sampler");
            thread.setDaemon(true);
            thread.start();
        }
        return sampler;
    }

    /** Null until the topic has been read twice. Asking for it starts that. */
    public double @Nullable [] rates(Uuid topic) {
        wanted.add(topic);
        Growth growth = growths.get(topic);
        return growth == null ? null : growth.rates();
    }

    private static final class SamplerLoop implements Runnable {
        private final WeakReference<Sampler> sampler;
        private final Map<Uuid, Growth> growths;
        private final WantedTopics wanted;
        private final Map<String, Object> client;
        private final Duration window;
        private int failures;

        SamplerLoop(
                WeakReference<Sampler> sampler,
                Map<Uuid, Growth> growths,
                WantedTopics wanted,
                Map<String, Object> client,
                Duration window) {
            this.sampler = sampler;
            this.growths = growths;
            this.wanted = wanted;
            this.client = client;
            this.window = window;
        }

        @Override
        public void run() {
            try {
                while (pause(failures * 1000L)) {
                    try {
                        sampleWhileNeeded();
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
        private void sampleWhileNeeded() throws ExecutionException, InterruptedException {
            Admin admin = Admin.create(client);
            try {
                // It pauses a millisecond for each partition that it read, to stay light on a large cluster.
                while (pause(sample(admin))) {
                    failures = 0;
                }
            } finally {
                admin.close(Duration.ZERO);
            }
        }

        /**
         * Sleeps for a tenth of the window at least, and a window at most. Returns whether the sampler is still in use.
         */
        private boolean pause(long millis) throws InterruptedException {
            Thread.sleep(Math.max(window.toMillis() / 10, Math.min(window.toMillis(), millis)));
            return !sampler.refersTo(null);
        }

        /** Tells how many partitions it read. */
        private int sample(Admin admin) throws ExecutionException, InterruptedException {
            Set<Uuid> ids = wanted.current(admin);
            growths.keySet().retainAll(ids);
            Collection<TopicDescription> described = describe(admin, ids);
            List<TopicPartition> partitions = Offsets.online(described);
            if (partitions.isEmpty()) {
                return 0;
            }
            Offsets offsets = Offsets.read(admin, partitions, OffsetSpec.latest(), LIMIT);
            for (TopicDescription topic : described) {
                double[] ends = new double[topic.partitions().size()];
                Arrays.setAll(ends, number -> offsets.of(new TopicPartition(topic.name(), number)));
                growths.computeIfAbsent(topic.topicId(), id -> new Growth(window))
                        .add(offsets.nanos(), ends);
            }
            return partitions.size();
        }

        /** Topics may have been deleted since they were wanted. */
        private static Collection<TopicDescription> describe(Admin admin, Set<Uuid> ids)
                throws ExecutionException, InterruptedException {
            try {
                return ids.isEmpty()
                        ? List.of()
                        : Answers.within(
                                        LIMIT,
                                        admin.describeTopics(TopicCollection.ofTopicIds(ids))
                                                .topicIdValues())
                                .values();
            } catch (ExecutionException e) {
                if (e.getCause() instanceof UnknownTopicIdException) {
                    return List.of();
                }
                throw e;
            }
        }
    }
}
