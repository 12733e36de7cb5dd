package dev.allot.plugin.traffic;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.common.config.ConfigException;
import org.junit.jupiter.api.Test;

class SamplerClientTest {
    @Test
    void theSamplerConnectsAsBrokersDoUnlessToldOtherwise() {
        Map<String, String> broker = new HashMap<>(Map.of(
                "listeners", "PUBLIC://0.0.0.0:9092, INSIDE://0.0.0.0:9093",
                "advertised.listeners", "PUBLIC://public.invalid:9092, INSIDE://inside.invalid:9093",
                "listener.security.protocol.map", "PUBLIC:PLAINTEXT,INSIDE:SASL_SSL",
                "inter.broker.listener.name", "inside",
                "sasl.mechanism.inter.broker.protocol", "SCRAM-SHA-512",
                "listener.name.inside.scram-sha-512.sasl.jaas.config", "login",
                "ssl.truststore.location", "general",
                "listener.name.inside.ssl.truststore.location", "particular",
                "metric.reporters", "for.the.Broker"));
        assertThat(SamplerClient.settings(broker))
                .containsAllEntriesOf(Map.of(
                        "bootstrap.servers", "inside.invalid:9093",
                        "security.protocol", "SASL_SSL",
                        "sasl.mechanism", "SCRAM-SHA-512",
                        "sasl.jaas.config", "login",
                        "ssl.truststore.location", "particular"))
                .doesNotContainKey("metric.reporters");

        broker.put("allot.sampler.bootstrap.servers", "elsewhere.invalid:1");
        assertThat(SamplerClient.settings(broker))
                .containsEntry("bootstrap.servers", "elsewhere.invalid:1")
                .doesNotContainKey("sasl.jaas.config");

        broker.put("allot.sampler.security.protocol", "TLS");
        assertThatThrownBy(() -> SamplerClient.settings(broker)).isInstanceOf(ConfigException.class);
    }
}
