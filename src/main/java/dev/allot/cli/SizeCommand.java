package dev.allot.cli;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.allot.core.Budget;
import dev.allot.diagnose.advice.Words;
import dev.allot.diagnose.sizing.SizingRequest;
import dev.allot.diagnose.sizing.SizingResponse;
import java.util.List;
import java.util.stream.DoubleStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import tools.jackson.databind.node.ObjectNode;

@Command(
        name = "size",
        description = "Find how many members are enough.",
        sortOptions = false,
        abbreviateSynopsis = true)
final class SizeCommand extends GroupCommand<SizingRequest, SizingResponse> {
    @Option(
            names = "--target-load",
            paramLabel = "LOAD",
            description =
                    "What one member can carry: in the unit of the weights, or in partitions. After two readings, that is records in the time between them.")
    @Nullable
    Double targetLoad;

    @Option(
            names = "--target-rate",
            paramLabel = "RECORDS",
            description = "What one member can carry, in records a second. It needs --sample.")
    @Nullable
    Double targetRate;

    @Option(names = "--members-per-host", paramLabel = "COUNT", description = "Count in steps of this.")
    @Nullable
    Integer membersPerHost;

    @Option(names = "--max-members", paramLabel = "COUNT", description = "The largest count to list. Default: 1000.")
    @Nullable
    Integer maxMembers;

    SizeCommand(Terminal terminal) {
        super(terminal, SizingRequest.class);
    }

    @Override
    void amend(ObjectNode body) {
        body.setAll(body.objectNode()
                .put("targetLoad", targetLoad)
                .put("targetRate", targetRate)
                .put("membersPerHost", membersPerHost)
                .put("maxMembers", maxMembers)
                .removeNulls());
    }

    @Override
    SizingResponse answer(SizingRequest request, UseCases useCases) {
        return useCases.sizer.size(request, Budget.UNLIMITED);
    }

    @Override
    void print(SizingRequest request, SizingResponse answer) {
        boolean weighted = request.group().topics().stream().anyMatch(topic -> topic.weights() != null);
        boolean read = request.group().topics().stream().anyMatch(topic -> topic.consumed() != null);
        LoadFormat loads = new LoadFormat(request.group());
        String unit = !weighted
                ? "partitions"
                : (read ? "records" : "units of weight")
                        + (loads.areRates() ? " a second" : read ? " between the readings" : "");
        List<SizingResponse.Size> sizes = answer.sizes();
        int present = request.group().members().size();
        printTable(
                "Counts at which the peak falls, in " + unit,
                List.of("members", "peak", "lower bound", "idle"),
                sizes.stream()
                        .map(size -> DoubleStream.of(
                                        size.members(),
                                        loads.shown(size.peak()),
                                        loads.shown(size.lowerBound()),
                                        size.idleMembers())
                                .mapToObj(Words::figure)
                                .toList())
                        .toList(),
                row -> covers(sizes, row, present)
                        || covers(sizes, row, requireNonNullElse(answer.membersNeeded(), 0)));
        terminal.out.println();
        if (answer.membersNeeded() != null) {
            terminal.line(
                    Terminal.Style.GOOD,
                    "At most %s %s for each takes %s."
                            .formatted(
                                    Words.figure(loads.shown(requireNonNull(answer.targetLoad()))),
                                    unit,
                                    Words.plural(answer.membersNeeded(), "member")));
        }
        terminal.line(
                Terminal.Style.PLAIN,
                "More than %s would not lower the peak.".formatted(Words.plural(answer.mostUseful(), "member")));
        printWarnings("Warnings", answer.warnings());
    }

    /** Whether a row has the peak for so many members. */
    private static boolean covers(List<SizingResponse.Size> sizes, int row, int members) {
        return sizes.get(row).members() <= members
                && (row + 1 == sizes.size() || sizes.get(row + 1).members() > members);
    }
}
