package dev.allot.core.strategy;

import dev.allot.core.exact.StickySolver;
import dev.allot.core.group.Assignment;
import dev.allot.core.group.Cohorts;
import dev.allot.core.group.Group;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The most even loads, then the fewest cross-rack partitions, then the fewest moves: see {@link StickySolver}. */
public final class StickyStrategy implements Strategy {
    private final String name;
    private final Protocol protocol;
    private final String kafkaClass;
    private final String description;

    private StickyStrategy(String name, Protocol protocol, String kafkaClass, String description) {
        this.name = name;
        this.protocol = protocol;
        this.kafkaClass = kafkaClass;
        this.description = description;
    }

    public static StickyStrategy eager() {
        return new StickyStrategy(
                "sticky",
                Protocol.EAGER,
                "StickyAssignor",
                "The most even loads that the subscriptions allow, then the fewest cross-rack partitions, then the fewest moves.");
    }

    public static StickyStrategy cooperative() {
        return new StickyStrategy(
                "cooperative-sticky",
                Protocol.COOPERATIVE,
                "CooperativeStickyAssignor",
                "The sticky result, handed over by a plan that stops only the partitions that move.");
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public String description() {
        return description;
    }

    @Override
    public Protocol protocol() {
        return protocol;
    }

    @Override
    public List<String> aliases() {
        return List.of("org.apache.kafka.clients.consumer." + kafkaClass, kafkaClass);
    }

    @Override
    public boolean matchesKafka() {
        return false;
    }

    @Override
    public Set<Input> uses() {
        return Set.of(Input.RACKS);
    }

    @Override
    public Optional<String> kafkaAssignor() {
        return Optional.of("dev.allot.plugin.StickyConsumerAssignor");
    }

    @Override
    public Assignment assign(Group group) {
        Cohorts cohorts = new Cohorts(group);
        return RoundRobinStrategy.isOptimal(group, cohorts)
                ? RoundRobinStrategy.deal(group, cohorts)
                : StickySolver.solve(group, cohorts);
    }
}
