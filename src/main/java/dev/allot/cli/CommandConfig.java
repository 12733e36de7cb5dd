package dev.allot.cli;

import dev.allot.api.limits.Limits;
import dev.allot.cluster.kafka.KafkaCluster;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The option {@code --command-config}, for every command that connects to a cluster. */
final class CommandConfig {
    @Option(
            names = "--command-config",
            paramLabel = "FILE",
            description = "Properties for the Kafka client, such as those for TLS and SASL.")
    @Nullable
    Path file;

    /** The address overrides any {@code bootstrap.servers} in the file. */
    KafkaCluster cluster(String address, Limits limits) {
        Properties given = new Properties();
        if (file != null) {
            try (InputStream in = Files.newInputStream(file)) {
                given.load(in);
            } catch (IOException e) {
                throw Source.unreadable(e);
            }
        }
        Map<String, String> properties = new HashMap<>();
        given.stringPropertyNames().forEach(name -> properties.put(name, given.getProperty(name)));
        properties.put("bootstrap.servers", address);
        return new KafkaCluster(address, properties, false, limits);
    }
}
