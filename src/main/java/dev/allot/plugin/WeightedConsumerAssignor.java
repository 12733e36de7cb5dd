package dev.allot.plugin;

import dev.allot.core.strategy.WeightedStrategy;
import dev.allot.plugin.traffic.TrafficProbe;
import dev.allot.plugin.traffic.TrafficSource;
import java.util.Map;

/** For a consumer's {@code partition.assignment.strategy}: Allot's weighted, by each partition's recent traffic. */
public final class WeightedConsumerAssignor extends ConsumerAssignor {
    public WeightedConsumerAssignor() {
        super("allot-weighted", new WeightedStrategy());
        learnFrom((topics, stretch) -> Map.of());
    }

    @Override
    public void configure(Map<String, ?> properties) {
        super.configure(properties);
        learnFrom(kafka().canConnect() ? new TrafficProbe(kafka()) : (topics, stretch) -> Map.of());
    }

    void learnFrom(TrafficSource traffic) {
        planWith(new LoadPlanner(traffic, settings().window()));
    }
}
