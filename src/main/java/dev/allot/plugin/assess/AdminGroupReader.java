package dev.allot.plugin.assess;

import dev.allot.plugin.config.ConsumerSettings;
import dev.allot.traffic.offsets.Answers;
import dev.allot.traffic.offsets.Offsets;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ConsumerGroupDescription;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Reads the group with the consumer's own settings. The permission to read a group or topic includes describing it. */
public final class AdminGroupReader implements GroupReader {
    private static final Duration LIMIT = Duration.ofSeconds(5);

    private final ConsumerSettings consumer;
    private final AtomicReference<@Nullable Admin> client = new AtomicReference<>();
    private volatile boolean closed;

    /**
     * The partitions that did not answer the last time. Before they are asked again, it checks that they have a leader.
     */
    private final Set<TopicPartition> silent = new HashSet<>();

    public AdminGroupReader(ConsumerSettings consumer) {
        this.consumer = consumer;
    }

    @Override
    public Map<TopicPartition, Long> ends(Collection<TopicPartition> partitions)
            throws ExecutionException, InterruptedException {
        Set<TopicPartition> asked = new HashSet<>(partitions);
        if (asked.stream().anyMatch(silent::contains)) {
            Set<String> topics = asked.stream().map(TopicPartition::topic).collect(Collectors.toSet());
            asked.retainAll(new HashSet<>(Offsets.online(
                    Answers.within(LIMIT, admin().describeTopics(topics).topicNameValues())
                            .values())));
        }
        silent.addAll(partitions);
        Map<TopicPartition, Long> ends = Offsets.read(admin(), asked, OffsetSpec.latest(), consumer.isolation(), LIMIT)
                .byPartition();
        silent.removeAll(ends.keySet());
        return ends;
    }

    @Override
    @SuppressWarnings({"deprecation", "removal"}) // Its successor needs kafka-clients 4.0.
    public GroupSnapshot survey() throws ExecutionException, InterruptedException {
        String groupId = consumer.groupId();
        Map<String, Set<TopicPartition>> holdings = new HashMap<>();
        for (ConsumerGroupDescription group :
                admin().describeConsumerGroups(List.of(groupId)).all().get().values()) {
            if (group.state().name().equals("STABLE")) {
                group.members()
                        .forEach(member -> holdings.put(
                                member.consumerId(), member.assignment().topicPartitions()));
            }
        }
        Map<TopicPartition, Long> committed = new HashMap<>();
        admin().listConsumerGroupOffsets(groupId)
                .partitionsToOffsetAndMetadata()
                .get()
                .forEach((partition, commit) -> {
                    if (commit != null) {
                        committed.put(partition, commit.offset());
                    }
                });
        return new GroupSnapshot(
                holdings,
                committed,
                ends(holdings.values().stream().flatMap(Set::stream).toList()));
    }

    private Admin admin() throws InterruptedException {
        Admin admin = client.get();
        if (admin == null) {
            admin = Admin.create(consumer.forAdmin("-allot-group", LIMIT));
            client.set(admin);
        }
        // The consumer may have been closed while the client was being made.
        if (closed) {
            rest();
            throw new InterruptedException();
        }
        return admin;
    }

    @Override
    public void rest() {
        Admin admin = client.getAndSet(null);
        if (admin != null) {
            // With a timeout of zero, KafkaAdminClient.close would wait for the client's thread without a limit.
            admin.close(Duration.ofMillis(1));
        }
    }

    @Override
    public void close() {
        closed = true;
        rest();
    }
}
