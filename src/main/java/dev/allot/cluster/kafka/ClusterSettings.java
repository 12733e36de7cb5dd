package dev.allot.cluster.kafka;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.common.config.provider.DirectoryConfigProvider;
import org.apache.kafka.common.config.provider.EnvVarConfigProvider;
import org.apache.kafka.common.config.provider.FileConfigProvider;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.core.ResolvableType;
import org.springframework.core.env.Environment;

/** Reads the Kafka client properties under {@code allot.clusters.<name>}. They may hold secrets, so no message has a value. */
final class ClusterSettings {
    private static final String SERVERS = "bootstrap.servers";
    private static final String PROVIDERS = "config.providers";
    private static final Map<String, Class<?>> KAFKAS_PROVIDERS = Map.of(
            "file",
            FileConfigProvider.class,
            "directory",
            DirectoryConfigProvider.class,
            "env",
            EnvVarConfigProvider.class);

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
        Set<String> names = new TreeSet<>();
        bound.forEach((name, properties) -> properties.keySet().stream()
                .filter(key -> ("." + key).endsWith("." + SERVERS))
                .forEach(key -> names.add(name
                        + ("." + key)
                                .substring(0, key.length() - SERVERS.length())
                                .replace('.', '-'))));
        Map<String, Map<String, String>> clusters = new TreeMap<>();
        bound.forEach((name, properties) -> properties.forEach((key, value) -> {
            String owner = ownerOf(name, key, names);
            // What the environment says of a longer name wins over a file.
            clusters.computeIfAbsent(owner, first -> new HashMap<>())
                    .merge(
                            key.substring(owner.length() - name.length()),
                            value,
                            (other, own) -> owner.equals(name) ? other : own);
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

    /** Spring reads ALLOT_CLUSTERS_PROD_EU_CLIENT_ID as a property of prod. It is one of prod-eu, if that has servers. */
    private static String ownerOf(String name, String key, Set<String> names) {
        return names.stream()
                .filter(other -> other.startsWith(name + "-")
                        && !AdminClientConfig.configNames().contains(key))
                .filter(other ->
                        key.startsWith(other.substring(name.length() + 1).replace('-', '.') + "."))
                .max(Comparator.comparingInt(String::length))
                .orElse(name);
    }

    /** Spring would take Kafka's ${file:/path:key} for a placeholder of its own, with a default. */
    private static String resolve(String given, List<String> providers, Environment environment, String cluster) {
        KAFKAS_PROVIDERS.forEach((provider, type) -> {
            if (given.contains("${" + provider + ":") && !providers.contains(provider)) {
                throw new IllegalArgumentException(
                        "A property of the cluster '%s' uses ${%s:…}. Set allot.clusters.%1$s.config.providers=%2$s, and config.providers.%2$s.class=%3$s beside it."
                                .formatted(cluster, provider, type.getName()));
            }
        });
        String value = given;
        for (String provider : providers) {
            value = value.replace("${" + provider + ":", "\\${" + provider + ":");
        }
        return environment.resolvePlaceholders(value);
    }
}
