package dev.allot.plugin;

import dev.allot.core.strategy.WeightedStrategy;
import dev.allot.plugin.traffic.TrafficProbe;
import dev.allot.plugin.traffic.TrafficSource;
import java.util.Map;

/** For a consumer's {@code partition.assignment.strategy}: Allot's weighted, by each partition's recent traffic. */
public final class WeightedConsumerAssignor extends ConsumerAssignor {

    private static final TrafficSource NO_TRAFFIC = (topics, stretch) -> Map.of();

    public WeightedConsumerAssignor() {
        super("allot-weighted", new WeightedStrategy());
        learnFrom(NO_TRAFFIC);
    }

    @Override
    public void configure(Map<String, ?> properties) {
        super.configure(properties);
        learnFrom(kafka().canConnect() ? new TrafficProbe(kafka()) : NO_TRAFFIC);
    }

    void learnFrom(TrafficSource traffic) {
        planWith(new LoadPlanner(traffic, settings().window()));
    }
}
