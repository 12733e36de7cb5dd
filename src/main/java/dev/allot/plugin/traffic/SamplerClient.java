package dev.allot.plugin.traffic;

import dev.allot.plugin.config.Settings;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.AdminClientConfig;

/**
 * The sampler's client settings: those with which brokers reach this one, unless {@code allot.sampler.*} gives others.
 */
final class SamplerClient {
    private static final String BOOTSTRAP = "bootstrap.servers";

    private SamplerClient() {}

    /** Throws a {@link org.apache.kafka.common.config.ConfigException} for a bad value. */
    static Map<String, Object> settings(Map<String, ?> broker) {
        Map<String, Object> own = under(Settings.SAMPLER, broker);
        Map<String, Object> client = new HashMap<>(Map.of(
                "client.id", "allot-sampler-" + broker.get("node.id"),
                "request.timeout.ms", 10_000,
                "default.api.timeout.ms", 10_000,
                "reconnect.backoff.ms", 1000));
        // The broker's credentials go to its own listener only.
        if (!own.containsKey(BOOTSTRAP)) {
            client.putAll(betweenBrokers(broker));
        }
        client.putAll(own);
        AdminClientConfig.configDef().parse(client);
        return client;
    }

    private static Map<String, Object> betweenBrokers(Map<String, ?> broker) {
        String listener = text(broker, "inter.broker.listener.name")
                .or(() -> text(broker, "security.inter.broker.protocol"))
                .orElse("PLAINTEXT");
        String mechanism = text(broker, "sasl.mechanism.inter.broker.protocol").orElse("GSSAPI");
        String ofListener = "listener.name." + listener.toLowerCase(Locale.ROOT) + ".";
        Map<String, Object> client = new HashMap<>(broker);
        client.putAll(under(ofListener, broker));
        client.putAll(under(ofListener + mechanism.toLowerCase(Locale.ROOT) + ".", broker));
        client.keySet()
                .removeIf(name -> !name.matches("(ssl|sasl)\\..*")
                        || !AdminClientConfig.configNames().contains(name));
        client.put("sasl.mechanism", mechanism);
        client.put(
                "security.protocol",
                entry(broker, "listener.security.protocol.map", listener + ":").orElse(listener));
        client.put(
                BOOTSTRAP,
                withHost(entry(broker, "advertised.listeners", listener + "://")
                        .or(() -> entry(broker, "listeners", listener + "://"))
                        .orElse(":9092")));
        return client;
    }

    /**
     * A broker advertises a listener without a host under the machine's canonical name, so the client uses that too.
     */
    private static String withHost(String address) {
        try {
            return address.startsWith(":") ? InetAddress.getLocalHost().getCanonicalHostName() + address : address;
        } catch (UnknownHostException e) {
            return "localhost" + address;
        }
    }

    /** The rest of the list's entry that begins so. */
    private static Optional<String> entry(Map<String, ?> broker, String list, String beginning) {
        return text(broker, list).stream()
                .flatMap(entries -> Stream.of(entries.split(",")))
                .map(String::strip)
                .filter(entry -> entry.regionMatches(true, 0, beginning, 0, beginning.length()))
                .map(entry -> entry.substring(beginning.length()).strip())
                .findFirst();
    }

    private static Optional<String> text(Map<String, ?> broker, String name) {
        return Optional.ofNullable(broker.get(name))
                .map(value -> value.toString().strip());
    }

    private static Map<String, Object> under(String prefix, Map<String, ?> broker) {
        Map<String, Object> found = new HashMap<>();
        broker.forEach((name, value) -> {
            if (name.startsWith(prefix)) {
                found.put(name.substring(prefix.length()), value);
            }
        });
        return found;
    }
}
