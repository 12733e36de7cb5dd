package dev.allot.plugin;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * A consumer's user data: what it was last given, and in which generation. While an eager assignor is still on its list
 * it gives up everything before it rejoins, and only this keeps the group sticky.
 *
 * <p>The bytes begin with a version. Later versions may only add to the end, so that any leader can read any member.
 */
record LastAssignment(int generation, List<TopicPartition> partitions) {
    static final LastAssignment NONE = new LastAssignment(-1, List.of());

    private static final short VERSION = 1;

    ByteBuffer encode() {
        Map<String, List<Integer>> byTopic = byTopic(partitions);
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (DataOutputStream out = new DataOutputStream(bytes)) {
            out.writeShort(VERSION);
            out.writeInt(generation);
            out.writeInt(byTopic.size());
            for (Map.Entry<String, List<Integer>> topic : byTopic.entrySet()) {
                out.writeUTF(topic.getKey());
                out.writeInt(topic.getValue().size());
                for (int partition : topic.getValue()) {
                    out.writeInt(partition);
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return ByteBuffer.wrap(bytes.toByteArray());
    }

    /** One member's unreadable data must not fail the whole group, so it counts as none. */
    static LastAssignment decode(@Nullable ByteBuffer userData) {
        if (userData == null) {
            return NONE;
        }
        byte[] bytes = new byte[userData.remaining()];
        userData.duplicate().get(bytes);
        try (DataInputStream in = new DataInputStream(new ByteArrayInputStream(bytes))) {
            if (in.readShort() < VERSION) {
                return NONE;
            }
            int generation = in.readInt();
            List<TopicPartition> partitions = new ArrayList<>();
            for (int topics = in.readInt(); topics > 0; topics--) {
                String topic = in.readUTF();
                for (int count = in.readInt(); count > 0; count--) {
                    partitions.add(new TopicPartition(topic, in.readInt()));
                }
            }
            return new LastAssignment(generation, partitions);
        } catch (IOException e) {
            return NONE;
        }
    }

    /** With the numbers ascending. */
    static Map<String, List<Integer>> byTopic(List<TopicPartition> partitions) {
        return partitions.stream()
                .filter(partition -> partition.partition() >= 0)
                .distinct()
                .sorted(Comparator.comparingInt(TopicPartition::partition))
                .collect(Collectors.groupingBy(
                        TopicPartition::topic,
                        TreeMap::new,
                        Collectors.mapping(TopicPartition::partition, Collectors.toList())));
    }
}
