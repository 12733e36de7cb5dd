package dev.allot.cli;

import dev.allot.api.refusal.Refusal;
import dev.allot.cluster.kafka.KafkaCluster;
import dev.allot.cluster.steer.SingleStep;
import dev.allot.cluster.steer.SteeringRules;
import dev.allot.traffic.load.SteeringNote;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "rebalance",
        description =
                "Measure a KIP-848 group on allot-weighted, and print the moves that would relieve its busiest members.",
        sortOptions = false,
        abbreviateSynopsis = true,
        footer = {
            "",
            "Exit status: 0, or 2 for a group that cannot be steered, 3 if the cluster cannot be read or the moves were not made."
        })
final class SteerCommand implements Callable<Integer> {
    private static final Duration LEAST_SAMPLE = Duration.ofSeconds(5);

    private final Terminal terminal;

    @Option(names = "--bootstrap-server", required = true, paramLabel = "HOST:PORT", description = "The cluster.")
    String server = "";

    @Option(names = "--group", required = true, paramLabel = "GROUP", description = "The group.")
    String group = "";

    @Mixin
    CommandConfig commandConfig = new CommandConfig();

    @Option(
            names = "--sample",
            paramLabel = "TIME",
            description = "How long to measure. It should span several commits. Default: 60s.")
    Duration sample = Duration.ofMinutes(1);

    @Option(names = "--max-moves", paramLabel = "COUNT", description = "The most partitions to move. Default: 8.")
    int maxMoves = SteeringRules.NONE.maxMoves();

    @Option(names = "--execute", description = "Make the moves. Without it, nothing is changed.")
    boolean execute;

    SteerCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        if (maxMoves < 1 || maxMoves > SteeringNote.MOST_MOVES || sample.compareTo(LEAST_SAMPLE) < 0) {
            throw Refusal.invalid(
                    "",
                    "--max-moves must be from 1 to %d, and --sample %ds or more."
                            .formatted(SteeringNote.MOST_MOVES, LEAST_SAMPLE.toSeconds()));
        }
        UseCases useCases = new UseCases(Map.of());
        KafkaCluster cluster = commandConfig.cluster(server, useCases.limits);
        try (SingleStep step = new SingleStep(cluster, group, maxMoves, useCases.assigner, useCases.limits)) {
            terminal.complain("Measuring the group for %d s.".formatted(sample.toSeconds()));
            SingleStep.StepPlan plan = step.plan(sample);
            terminal.line(Terminal.Style.STRONG, plan.reason());
            if (plan.moves().isEmpty()) {
                return 0;
            }
            terminal.table(Stream.concat(
                            Stream.of(List.of("partition", "from", "to")),
                            plan.moves().stream()
                                    .map(move ->
                                            List.of(move.topic() + "-" + move.partition(), move.from(), move.to())))
                    .toList());
            terminal.out.flush();
            if (execute) {
                step.execute();
            }
            terminal.line(
                    Terminal.Style.PLAIN,
                    execute ? "The moves have been made." : "Nothing was changed. Add --execute to make the moves.");
        }
        return 0;
    }
}
