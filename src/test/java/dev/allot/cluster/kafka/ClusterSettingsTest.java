package dev.allot.cluster.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.core.env.SystemEnvironmentPropertySource;

class ClusterSettingsTest {
    private static Map<String, Map<String, String>> read(Map<String, Object> variables) {
        return read(variables, Map.of());
    }

    private static Map<String, Map<String, String>> read(Map<String, Object> variables, Map<String, Object> file) {
        StandardEnvironment environment = new StandardEnvironment();
        environment.getPropertySources().addLast(new MapPropertySource("file", file));
        environment
                .getPropertySources()
                .replace("systemEnvironment", new SystemEnvironmentPropertySource("systemEnvironment", variables));
        ConfigurationPropertySources.attach(environment);
        return ClusterSettings.read(environment);
    }

    @Test
    void aNameInTheEnvironmentMayHaveSeveralWords() {
        assertThat(read(Map.of(
                        "ALLOT_CLUSTERS_PROD_BOOTSTRAP_SERVERS", "a:1",
                        "ALLOT_CLUSTERS_PROD_EU_BOOTSTRAP_SERVERS", "b:1",
                        "ALLOT_CLUSTERS_PROD_EU_SECURITY_PROTOCOL", "SSL")))
                .isEqualTo(Map.of(
                        "prod",
                        Map.of("bootstrap.servers", "a:1"),
                        "prod-eu",
                        Map.of("bootstrap.servers", "b:1", "security.protocol", "SSL")));
    }

    @Test
    void kafkasPlaceholdersAreLeftToKafkaAndSpringsAreFilledIn() {
        assertThat(read(Map.of(
                                "HOST", "a",
                                "ALLOT_CLUSTERS_C_BOOTSTRAP_SERVERS", "${HOST}:1",
                                "ALLOT_CLUSTERS_C_CONFIG_PROVIDERS", "file, vault",
                                "ALLOT_CLUSTERS_C_SASL_JAAS_CONFIG", "u=${file:/s/k:user} p=${vault:k}"))
                        .get("c"))
                .containsEntry("bootstrap.servers", "a:1")
                .containsEntry("sasl.jaas.config", "u=${file:/s/k:user} p=${vault:k}");
    }

    @Test
    void whatCannotWorkIsRefusedWithoutItsValue() {
        assertThatThrownBy(() -> read(Map.of("ALLOT_CLUSTERS_C_SSL_KEY_PASSWORD", "hunter2")))
                .hasMessageContaining("allot.clusters.c.bootstrap.servers")
                .hasMessageNotContaining("hunter2");
        assertThatThrownBy(() -> read(Map.of("ALLOT_CLUSTERS_C_BOOTSTRAP_SERVERS", "${file:/s:k}")))
                .hasMessageContaining("config.providers=file");
        assertThatThrownBy(() -> read(Map.of("ALLOT_CLUSTERS_C_BOOTSTRAP_SERVERS", "${env:HOST}")))
                .hasMessageContaining(
                        "config.providers.env.class=org.apache.kafka.common.config.provider.EnvVarConfigProvider");
    }

    @Test
    void theEnvironmentAddsToAClusterOfAFileAndNoOtherLosesItsNameOrAProperty() {
        assertThat(read(
                        Map.of("ALLOT_CLUSTERS_PROD_SSL_SASL_JAAS_CONFIG", "secret"),
                        Map.of(
                                "allot.clusters.prod.bootstrap.servers",
                                "a:1",
                                "allot.clusters.prod.ssl.protocol",
                                "TLS",
                                "allot.clusters.prod-ssl.bootstrap.servers",
                                "b:1",
                                "allot.clusters.prod-ssl.sasl.jaas.config",
                                "none",
                                "allot.clusters[prod.eu].bootstrap.servers",
                                "c:1")))
                .isEqualTo(Map.of(
                        "prod",
                        Map.of("bootstrap.servers", "a:1", "ssl.protocol", "TLS"),
                        "prod-ssl",
                        Map.of("bootstrap.servers", "b:1", "sasl.jaas.config", "secret"),
                        "prod.eu",
                        Map.of("bootstrap.servers", "c:1")));
    }
}
