package dev.allot.cli;

import static java.util.Objects.requireNonNull;

import dev.allot.api.contract.AssignmentRequest;
import dev.allot.api.contract.AssignmentResponse;
import dev.allot.api.contract.Assignor;
import dev.allot.core.Budget;
import dev.allot.core.report.Migration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import tools.jackson.databind.node.ObjectNode;

@Command(
        name = "assign",
        description = "Assign a group with one strategy, and list each move with its reason.",
        sortOptions = false,
        abbreviateSynopsis = true)
final class AssignCommand extends GroupCommand<AssignmentRequest, AssignmentResponse> {
    @Option(
            names = "--strategy",
            paramLabel = "NAME",
            description =
                    "Such as cooperative-sticky, spread or weighted. Default: the request's, else what the group runs, else range.")
    @Nullable
    String strategy;

    @Option(names = "--max-moves", paramLabel = "COUNT", description = "Move at most this many partitions.")
    @Nullable
    Integer maxMoves;

    AssignCommand(Terminal terminal) {
        super(terminal, AssignmentRequest.class);
    }

    @Override
    void amend(ObjectNode body) {
        if (strategy != null) {
            body.put("strategy", strategyFor(strategy));
        } else if (!body.hasNonNull("strategy")) {
            Assignor.named(body.at("/running/assignor").asString(""))
                    .map(assignor -> assignor.strategy)
                    .ifPresent(running -> body.put("strategy", running));
        }
        if (maxMoves != null) {
            body.withObjectProperty("options").put("maxMoves", maxMoves);
        }
        if (!json) {
            body.put("explain", true);
        }
    }

    @Override
    AssignmentResponse answer(AssignmentRequest request, UseCases useCases) {
        return useCases.assigner.assign(request, Budget.UNLIMITED).response();
    }

    @Override
    void print(AssignmentRequest request, AssignmentResponse answer) {
        printTable(
                "Under %s, busiest first".formatted(answer.strategy()),
                MemberRows.columns(request.group()),
                MemberRows.of(request.group(), answer.assignment()));
        printTable(
                "Moves",
                List.of("partition", "reason", "from", "to"),
                requireNonNull(answer.moves()).stream()
                        .map(move ->
                                List.of(move.topic() + "-" + move.partition(), move.reason(), move.from(), move.to()))
                        .toList());
        Migration migration = answer.metrics().migration();
        terminal.out.println();
        terminal.line(
                Terminal.Style.PLAIN,
                "%d kept, %d moved, %d inherited, %d fresh; %d paused%s. --json lists every partition."
                        .formatted(
                                migration.kept(),
                                migration.moved(),
                                migration.inherited(),
                                migration.fresh(),
                                migration.paused(),
                                migration.pending() == null ? "" : ", and " + migration.pending() + " still to move"));
        if (request.strategy() == null
                && request.group().members().stream().allMatch(member -> member.strategies() == null)) {
            terminal.line(
                    Terminal.Style.PLAIN,
                    "The input does not say what the group runs, so this is the default. Choose with --strategy.");
        }
        printWarnings("Warnings", answer.warnings());
    }
}
