package dev.allot.api.contract;

import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The assignors that a group may run in Kafka, each with the strategy of ours that stands for it. */
public enum Assignor {
    RANGE("range", "range", "Range"),
    ROUND_ROBIN("roundrobin", "roundrobin", "RoundRobin"),
    STICKY("sticky", "sticky", "Sticky"),
    COOPERATIVE_STICKY("cooperative-sticky", "cooperative-sticky", "CooperativeSticky"),
    UNIFORM("uniform", "cooperative-sticky", "Uniform"),
    ALLOT_STICKY("allot-sticky", "cooperative-sticky", "Sticky"),
    ALLOT_SPREAD("allot-spread", "spread", "Spread"),
    ALLOT_WEIGHTED("allot-weighted", "weighted", "Weighted");

    private static final Pattern AROUND_FIRST_NAME = Pattern.compile("(?s)^[\\s\\[]*(class )?|[,\\]].*");

    /** Its name as Kafka shows it. */
    public final String label;

    public final String strategy;

    /** What its classes' names begin with, in every client. */
    public final String stem;

    Assignor(String label, String strategy, String stem) {
        this.label = label;
        this.strategy = strategy;
        this.stem = stem;
    }

    /**
     * Finds an assignor by its name or its class. Of a list, such as {@code [class a.B, class c.D]}, the first counts.
     * A name may end in "Assigner" too, as kafkajs's RoundRobinAssigner does.
     */
    public static Optional<Assignor> named(String given) {
        String name = simple(AROUND_FIRST_NAME.matcher(given).replaceAll("").strip());
        return Stream.of(values())
                .filter(each -> Stream.of(each.label, each.label + "Assigner", each.consumerClass(), each.brokerClass())
                        .anyMatch(known -> simple(known).equalsIgnoreCase(name)))
                .findFirst();
    }

    private static String simple(String name) {
        return name.substring(name.lastIndexOf('.') + 1);
    }

    public boolean isOurs() {
        return label.startsWith("allot-");
    }

    /** Whether it is eager under the classic protocol. */
    public boolean isEager() {
        return this == RANGE || this == ROUND_ROBIN || this == STICKY;
    }

    /** The group protocol that has this assignor, or nothing if both have it, as they do range and ours. */
    public Optional<String> protocol() {
        return this == RANGE || isOurs() ? Optional.empty() : Optional.of(this == UNIFORM ? "consumer" : "classic");
    }

    public String consumerClass() {
        return isOurs()
                ? "dev.allot.plugin." + stem + "ConsumerAssignor"
                : "org.apache.kafka.clients.consumer." + stem + "Assignor";
    }

    public String brokerClass() {
        return isOurs()
                ? "dev.allot.plugin." + stem + "BrokerAssignor"
                : "org.apache.kafka.coordinator.group.assignor." + stem + "Assignor";
    }
}
