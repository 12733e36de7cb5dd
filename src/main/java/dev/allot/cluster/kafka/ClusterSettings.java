package dev.allot.cluster.kafka;

import java.util.Map;
import java.util.Set;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/** The clusters that the operator configured: Kafka client properties under {@code allot.clusters.<name>}. */
@ConfigurationProperties("allot")
record ClusterSettings(
        @DefaultValue Map<String, Map<String, String>> clusters,
        @DefaultValue Marks watch) {
    /** @param managed the clusters whose brokers take no plug-in */
    record Marks(@DefaultValue Set<String> managed) {}

    /** The properties may hold secrets. */
    @Override
    public String toString() {
        return clusters.keySet().toString();
    }
}
