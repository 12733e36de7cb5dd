package dev.allot.bench;

import dev.allot.plugin.Scenario;
import dev.allot.testing.Server;
import java.util.EnumSet;
import java.util.List;
import java.util.stream.Stream;

/** The entry point of {@code ./mvnw verify -Dbench=NAME[,NAME…]}. Each prints its results as Markdown. */
public final class Benchmarks {
    private Benchmarks() {}

    public static void main(String[] args) throws Exception {
        for (String name : args[0].split(",", -1)) {
            switch (name) {
                case "quality" -> QualityReport.run();
                case "weighted" -> WeightedReport.run();
                case "balancing" ->
                    BalancingReport.run(List.of(Race.Way.SELF_BALANCING), List.of(Scenario.values()), 5, 80);
                // Two cores cannot run more groups, and the hot spot that moves begins as hot keys.
                case "balancing-steered" ->
                    BalancingReport.run(
                            List.of(Race.Way.STEERED, Race.Way.STEERED_CLASSIC),
                            List.copyOf(EnumSet.complementOf(EnumSet.of(Scenario.HOT_KEYS))),
                            20,
                            180);
                case "capacity" -> CapacityReport.run(Race.Way.WRAPPED, 5);
                case "capacity-30s" -> CapacityReport.run(Race.Way.WRAPPED, 30);
                case "capacity-steered" -> CapacityReport.run(Race.Way.FROM_THE_SERVICE, 20);
                case "steered-clients" -> SteeredClients.run();
                case "plugin" -> PluginReport.run();
                case "wrapping" -> WrappingReport.run();
                case "simulations" -> SimulationReport.run();
                case "http" -> HttpReport.run();
                case "features" -> FeatureReport.run();
                case "against" -> HttpReport.againstAnotherBuild();
                case "rules" -> RulesReport.run();
                case "load" -> LoadScript.run();
                case "crowds" -> Crowds.run();
                case "overload" -> LoadScript.overload();
                case "failovers" -> Failovers.run();
                case "soak" -> LoadScript.soak();
                case "mutations" -> LoadScript.mutations(1_000_000);
                case "autoscaling" -> ScalingReport.run();
                case "watch" -> WatchReport.run();
                case "watch-soak" -> WatchSoak.run();
                case "upheaval" -> Upheaval.run();
                case "fleets" -> FleetReport.run();
                case "fleet-scale" -> FleetScale.run();
                case "fleet-kafka" -> FleetConsumers.run();
                case "demo" -> Demo.run();
                case "startup" -> StartupReport.run();
                default -> throw new IllegalArgumentException("docs/performance.md lists the benchmarks.");
            }
        }
        // Some leave a service running in this process.
        System.exit(0);
    }

    /** The command that runs one of the test classes in a process of its own. */
    static List<String> command(Class<?> main, Object... arguments) {
        return Stream.concat(
                        Stream.of(
                                Server.java(), "-Xmx1g", "-cp", System.getProperty("java.class.path"), main.getName()),
                        Stream.of(arguments).map(Object::toString))
                .toList();
    }
}
