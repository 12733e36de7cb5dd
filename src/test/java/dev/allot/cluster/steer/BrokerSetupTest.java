package dev.allot.cluster.steer;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.common.config.ConfigResource;
import org.junit.jupiter.api.Test;

class BrokerSetupTest {
    private static Config broker(String assignors, String retention) {
        return new Config(List.of(
                new ConfigEntry("group.consumer.assignors", assignors),
                new ConfigEntry("group.consumer.migration.policy", "bidirectional"),
                new ConfigEntry("offsets.retention.minutes", retention)));
    }

    @Test
    void everyBrokerCounts() {
        BrokerSetup setup = BrokerSetup.of(Map.of(
                new ConfigResource(ConfigResource.Type.BROKER, "1"),
                        broker("uniform,dev.allot.plugin.WeightedBrokerAssignor", "10080"),
                new ConfigResource(ConfigResource.Type.BROKER, "2"), broker("uniform,range", "60")));

        assertThat(setup.ofAny().orElseThrow()).endsWith("Broker 2 lacks it.");
        assertThat(setup.ofClassic()).isEmpty();
        assertThat(setup.offsetsRetention()).isEqualTo(3_600_000);
    }
}
