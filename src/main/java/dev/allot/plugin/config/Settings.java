package dev.allot.plugin.config;

import static org.apache.kafka.common.config.ConfigDef.Importance.LOW;

import dev.allot.core.group.Options;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigDef.Range;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;

/** The {@code allot.*} properties of a consumer or a broker. docs/kafka.md says what they mean. */
public record Settings(
        Duration window,
        double tolerance,
        @Nullable Integer maxMoves,
        Joins joins,
        double capacity,
        @Nullable String host,
        Mode mode) {
    public static final String SAMPLER = "allot.sampler.";

    private static final String WINDOW = "allot.window.ms";
    private static final String TOLERANCE = "allot.tolerance";
    private static final String MAX_MOVES = "allot.max.moves";
    private static final String JOINS = "allot.co.partitioned";
    private static final String CAPACITY = "allot.capacity";
    private static final String HOST = "allot.host";
    private static final String MODE = "allot.mode";

    private static final ConfigDef DEFINITION = new ConfigDef()
            .define(WINDOW, ConfigDef.Type.LONG, 30_000L, Range.between(1000, 3_600_000), LOW, "")
            .define(TOLERANCE, ConfigDef.Type.DOUBLE, 0.1, between(0, 1), LOW, "")
            .define(MAX_MOVES, ConfigDef.Type.INT, Integer.MAX_VALUE, Range.atLeast(0), LOW, "")
            .define(JOINS, ConfigDef.Type.LIST, "", LOW, "")
            .define(CAPACITY, ConfigDef.Type.DOUBLE, 1.0, between(0.001, 1000), LOW, "")
            .define(HOST, ConfigDef.Type.STRING, "", LOW, "")
            .define(
                    MODE,
                    ConfigDef.Type.STRING,
                    "act",
                    ConfigDef.CaseInsensitiveValidString.in("act", "observe"),
                    LOW,
                    "");

    public static final Settings DEFAULT = of(Map.of());

    /** Throws a {@link ConfigException} that names a bad value's property. */
    public static Settings of(Map<String, ?> properties) {
        for (String name : properties.keySet()) {
            if (name.startsWith("allot.")
                    && !name.startsWith(SAMPLER)
                    && !DEFINITION.names().contains(name)) {
                Log.LOGGER.warn("{} is ignored. The properties are {}.", name, new TreeSet<>(DEFINITION.names()));
            }
        }
        Map<String, Object> values = DEFINITION.parse(properties);
        int maxMoves = value(values, MAX_MOVES, Integer.class);
        String host = value(values, HOST, String.class);
        List<?> sets = value(values, JOINS, List.class);
        return new Settings(
                Duration.ofMillis(value(values, WINDOW, Long.class)),
                value(values, TOLERANCE, Double.class),
                maxMoves == Integer.MAX_VALUE ? null : maxMoves,
                Joins.parse(JOINS, sets.stream().map(String::valueOf).toList()),
                value(values, CAPACITY, Double.class),
                host.isEmpty() ? null : host,
                Mode.named(value(values, MODE, String.class)));
    }

    static <T> T value(Map<String, Object> values, String name, Class<T> type) {
        Object value = values.get(name);
        if (value == null) {
            throw new ConfigException(name, null, "Value must be non-null");
        }
        return type.cast(value);
    }

    /** Kafka's {@code ConfigDef.Range} lets NaN pass. */
    private static ConfigDef.Validator between(double least, double most) {
        return (name, value) -> {
            if (!(value instanceof Double number && number >= least && number <= most)) {
                throw new ConfigException(name, value, "Value must be from %s to %s".formatted(least, most));
            }
        };
    }

    public Options options() {
        return new Options(tolerance, maxMoves);
    }
}
