package dev.allot.contract;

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

    private static final Pattern AROUND_THE_FIRST = Pattern.compile("(?s)^[\\s\\[]*(class )?|[,\\]].*");

    /** As Kafka shows it. */
    public final String label;

    public final String strategy;

    /** What its classes' names begin with, in every client. */
    public final String stem;

    Assignor(String label, String strategy, String stem) {
        this.label = label;
        this.strategy = strategy;
        this.stem = stem;
    }

    /** By its name or its class, or the first in a list of those. kafkajs calls its one assignor RoundRobinAssigner. */
    public static Optional<Assignor> named(String given) {
        String name = simple(AROUND_THE_FIRST.matcher(given).replaceAll("").strip());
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

    /** Under the classic protocol. */
    public boolean isEager() {
        return this == RANGE || this == ROUND_ROBIN || this == STICKY;
    }

    /** The one group protocol that has it. Both have range, and ours. */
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
