package dev.allot.api.contract;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What the group runs in Kafka today, as far as that is known. It decides which steps a comparison recommends.
 *
 * @param protocol `classic`, `consumer` for the protocol of KIP-848, or `assign` for readers that commit without
 *     joining.
 * @param assignor The assignor's name as Kafka shows it, such as `range`, `cooperative-sticky` or `uniform`, or its
 *     class.
 * @param client The client library: `java`, `streams`, `librdkafka`, `sarama`, `kafka-go`, `franz-go`, `kafkajs`,
 *     `kafka-python`, `aiokafka`, `connect`, `smallrye` or another.
 * @param brokerPlugins False if the brokers take no plug-in, as on a managed service.
 */
public record Running(
        @Name @Nullable String protocol,
        @Name @Nullable String assignor,
        @Name @Nullable String client,
        @Nullable Boolean brokerPlugins) {
    public static final Running UNKNOWN = new Running(null, null, null, null);

    /** In place of an assignor, for readers that get their partitions from a fleet. */
    public static final String FLEET = "fleet";

    public Running {
        brokerPlugins = Objects.equals(brokerPlugins, false) ? false : null;
    }
}
