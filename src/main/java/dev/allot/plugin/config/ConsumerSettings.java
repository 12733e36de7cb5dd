package dev.allot.plugin.config;

import static org.apache.kafka.common.config.ConfigDef.Importance.LOW;

import java.time.Duration;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.config.ConfigDef;

/**
 * Kafka's own settings of the consumer that hosts the plug-in. It is no record, so that printing it shows no secret.
 */
public final class ConsumerSettings {
    private static final String GROUP = "group.id";
    private static final String CLIENT = "client.id";
    private static final String SESSION = "session.timeout.ms";
    private static final String POLL_INTERVAL = "max.poll.interval.ms";
    private static final String POLL_RECORDS = "max.poll.records";
    private static final String AUTO_COMMIT = "enable.auto.commit";
    private static final String ISOLATION = "isolation.level";

    /**
     * Kafka's {@code ConsumerPartitionAssignor.getAssignorInstances} is given only the properties that the user set, so
     * these repeat Kafka's defaults.
     */
    private static final ConfigDef DEFINITION = new ConfigDef()
            .define(GROUP, ConfigDef.Type.STRING, "", LOW, "")
            .define(CLIENT, ConfigDef.Type.STRING, "", LOW, "")
            .define(SESSION, ConfigDef.Type.INT, 45_000, LOW, "")
            .define(POLL_INTERVAL, ConfigDef.Type.INT, 300_000, LOW, "")
            .define(POLL_RECORDS, ConfigDef.Type.INT, 500, LOW, "")
            .define(AUTO_COMMIT, ConfigDef.Type.BOOLEAN, true, LOW, "")
            .define(ISOLATION, ConfigDef.Type.STRING, "read_uncommitted", LOW, "");

    private final Map<String, Object> given = new HashMap<>();
    private final Map<String, Object> values;

    public ConsumerSettings(Map<String, ?> properties) {
        given.putAll(properties);
        given.values().removeIf(value -> value == null);
        values = DEFINITION.parse(given);
    }

    /** Empty if there is none. */
    public String groupId() {
        return Settings.value(values, GROUP, String.class);
    }

    public String clientId() {
        return Settings.value(values, CLIENT, String.class);
    }

    public Duration session() {
        return Duration.ofMillis(Settings.value(values, SESSION, Integer.class));
    }

    /** No rebalance waits longer than this for a member. */
    public Duration maxPollInterval() {
        return Duration.ofMillis(Settings.value(values, POLL_INTERVAL, Integer.class));
    }

    public int maxPollRecords() {
        return Settings.value(values, POLL_RECORDS, Integer.class);
    }

    public boolean autoCommits() {
        return Settings.value(values, AUTO_COMMIT, Boolean.class);
    }

    public IsolationLevel isolation() {
        return IsolationLevel.valueOf(
                Settings.value(values, ISOLATION, String.class).toUpperCase(Locale.ROOT));
    }

    public boolean canConnect() {
        return given.containsKey("bootstrap.servers");
    }

    /**
     * For an Admin client that connects as the consumer does. The suffix keeps its MBeans apart from other clients'.
     */
    public Map<String, Object> forAdmin(String suffix, Duration limit) {
        Map<String, Object> client = new HashMap<>(given);
        client.put(CLIENT, clientId() + suffix);
        client.put("metric.reporters", "");
        client.put("request.timeout.ms", (int) limit.toMillis());
        client.put("default.api.timeout.ms", (int) limit.toMillis());
        return client;
    }
}
