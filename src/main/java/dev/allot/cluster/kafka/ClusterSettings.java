package dev.allot.cluster.kafka;

import java.util.Map;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/** The clusters that the operator configured: Kafka client properties under {@code allot.clusters.<name>}. */
@ConfigurationProperties("allot")
record ClusterSettings(@DefaultValue Map<String, Map<String, String>> clusters) {
    /** The properties may hold secrets. */
    @Override
    public String toString() {
        return clusters.keySet().toString();
    }
}
