package dev.allot.plugin;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.kafka.common.Cluster;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.PartitionInfo;

/** A consumer's view of one broker with some topics. */
final class TestClusters {
    private static final Node[] REPLICAS = {new Node(0, "localhost", 0)};

    private TestClusters() {}

    static Cluster of(Map<String, Integer> sizes) {
        return new Cluster(
                "test",
                List.of(REPLICAS),
                sizes.entrySet().stream()
                        .flatMap(topic -> IntStream.range(0, topic.getValue())
                                .mapToObj(number ->
                                        new PartitionInfo(topic.getKey(), number, REPLICAS[0], REPLICAS, REPLICAS)))
                        .toList(),
                Set.of(),
                Set.of());
    }
}
