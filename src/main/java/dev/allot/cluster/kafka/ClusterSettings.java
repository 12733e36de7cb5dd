package dev.allot.cluster.kafka;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.core.ResolvableType;
import org.springframework.core.env.Environment;

/** Reads the Kafka client properties under {@code allot.clusters.<name>}. They may hold secrets, so no message has a value. */
final class ClusterSettings {
    private static final String SERVERS = "bootstrap.servers";
    private static final String PROVIDERS = "config.providers";

    private ClusterSettings() {}

    /** By the cluster's name. */
    static Map<String, Map<String, String>> read(Environment environment) {
        // This binder leaves placeholders alone, since some are Kafka's.
        Map<String, Map<String, String>> bound = new Binder(ConfigurationPropertySources.get(environment))
                .bind(
                        "allot.clusters",
                        Bindable.<Map<String, Map<String, String>>>of(ResolvableType.forClassWithGenerics(
                                Map.class,
                                ResolvableType.forClass(String.class),
                                ResolvableType.forClassWithGenerics(Map.class, String.class, String.class))))
                .orElse(Map.of());
        Map<String, Map<String, String>> clusters = new TreeMap<>();
        bound.forEach((name, properties) -> properties.forEach((key, value) -> {
            String rest = restOfName(key, properties.keySet());
            clusters.computeIfAbsent(
                            (name + "." + rest).replaceFirst("\\.$", "").replace('.', '-'), first -> new HashMap<>())
                    .put(key.substring(rest.length()), value);
        }));
        clusters.forEach((name, properties) -> {
            if (!properties.containsKey(SERVERS)) {
                throw new IllegalArgumentException(
                        "The cluster '%s' has the properties %s, but no servers. Set allot.clusters.%1$s.%s."
                                .formatted(name, new TreeSet<>(properties.keySet()), SERVERS));
            }
            List<String> providers =
                    List.of(properties.getOrDefault(PROVIDERS, "").strip().split("\\s*,\\s*"));
            properties.replaceAll((key, value) -> resolve(value, providers, environment, name));
        });
        return clusters;
    }

    /** Spring reads ALLOT_CLUSTERS_PROD_EU_BOOTSTRAP_SERVERS as the cluster prod. The servers show that "eu." belongs to the name. */
    private static String restOfName(String key, Set<String> keys) {
        return keys.stream()
                .filter(other -> other.endsWith("." + SERVERS))
                .map(other -> other.substring(0, other.length() - SERVERS.length()))
                .filter(key::startsWith)
                .max(Comparator.comparingInt(String::length))
                .orElse("");
    }

    /** Spring would take Kafka's ${file:/path:key} for a placeholder of its own, with a default. */
    private static String resolve(String value, List<String> providers, Environment environment, String cluster) {
        if (value.contains("${file:") && !providers.contains("file")) {
            throw new IllegalArgumentException(
                    "A property of the cluster '%s' uses ${file:…}. Set allot.clusters.%1$s.config.providers=file, and config.providers.file.class=org.apache.kafka.common.config.provider.FileConfigProvider beside it."
                            .formatted(cluster));
        }
        for (String provider : providers) {
            value = value.replace("${" + provider + ":", "\\${" + provider + ":");
        }
        return environment.resolvePlaceholders(value);
    }
}
