package dev.allot.plugin;

import dev.allot.plugin.SimulatedMember.Style;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** Tests that run on a {@link SimulatedGroupRun}, each with several seeds. Their seconds are those of its fake clock. */
@ParameterizedClass(name = "seed {0}")
@MethodSource("seeds")
abstract class Simulated {
    static final double SHARE = 0.8;

    @Parameter
    int seed;

    SimulatedGroupRun group;

    /** {@code -Dseeds=100} tries more. */
    static IntStream seeds() {
        return IntStream.rangeClosed(1, Integer.getInteger("seeds", 2));
    }

    void start(Scenario scenario, Style... styles) {
        start(scenario, Map.of(), styles);
    }

    /** The styles go round. The members share the partitions evenly before the traffic begins. */
    void start(Scenario scenario, Map<String, ?> settings, Style... styles) {
        group = new SimulatedGroupRun(seed, new double[Scenario.PARTITIONS], scenario.costs(seed));
        group.settings.putAll(settings);
        for (double speed : scenario.speeds(seed)) {
            group.join(speed, styles[group.members.size() % styles.length]);
        }
        group.run(1);
        group.rates = scenario.rates(seed, SHARE, false);
    }

    SimulatedMember someMember() {
        return group.members.get(seed % group.members.size());
    }

    @AfterEach
    void stop() {
        group.stop();
    }
}
