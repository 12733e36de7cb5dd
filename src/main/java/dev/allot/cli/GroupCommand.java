package dev.allot.cli;

import static java.util.Objects.requireNonNullElse;

import dev.allot.api.contract.Assignor;
import dev.allot.api.contract.GroupDescription;
import dev.allot.api.contract.GroupRequest;
import dev.allot.api.contract.GroupTopic;
import dev.allot.api.contract.Running;
import dev.allot.api.refusal.Refusal;
import dev.allot.core.Budget;
import dev.allot.core.report.Warning;
import dev.allot.diagnose.advice.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.function.IntPredicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/**
 * What all commands share: a group becomes the body of an HTTP call, options become its fields, and the answer is
 * printed.
 */
abstract class GroupCommand<Q extends GroupRequest, A> implements Callable<Integer> {
    private static final int ENDS = 6;

    final Terminal terminal;
    private final Class<Q> requestType;

    @Mixin
    Source source = new Source();

    @Option(names = "--json", description = "Print what the HTTP call would answer.")
    boolean json;

    @Option(names = "--verbose", description = "Print every row of long tables, and what the import assumed.")
    boolean verbose;

    GroupCommand(Terminal terminal, Class<Q> requestType) {
        this.terminal = terminal;
        this.requestType = requestType;
    }

    /** Sets the fields that the command's options stand for. */
    abstract void amend(ObjectNode body);

    abstract A answer(Q request, UseCases useCases);

    abstract void print(Q request, A answer);

    int status(A answer) {
        return 0;
    }

    @Override
    public Integer call() {
        return run(new UseCases(source.settings()));
    }

    int run(UseCases useCases) {
        return run(source.read(useCases, terminal), useCases);
    }

    final int run(List<Source.Body> bodies, UseCases useCases) {
        if (json && bodies.size() > 1) {
            throw Refusal.invalid(
                    "",
                    "--json prints one answer. Pick one of the text's %d groups with --group."
                            .formatted(bodies.size()));
        }
        int status = 0;
        for (Source.Body body : bodies) {
            Q request = request(body, useCases);
            A answer = answer(request, useCases);
            if (json) {
                terminal.out.println(useCases.json.writeValueAsString(answer));
            } else {
                print(body, request, answer);
                terminal.out.print(bodies.size() > 1 ? System.lineSeparator() : "");
            }
            status = Math.max(status, status(answer));
        }
        return status;
    }

    Q request(Source.Body body, UseCases useCases) {
        return useCases.reader.read(amended(body.json(), useCases.json), requestType, Budget.UNLIMITED);
    }

    void print(Source.Body body, Q request, A answer) {
        printTitle(body, request.group());
        print(request, answer);
        printAssumptions(body.assumptions());
    }

    /** JSON that cannot be amended is left to the reader, which says what is wrong with it. */
    private byte[] amended(byte[] body, JsonMapper mapper) {
        try {
            ObjectNode tree = (ObjectNode) mapper.readTree(body);
            ObjectNode given = tree.deepCopy();
            amend(tree);
            source.amend(tree);
            return tree.equals(given) ? body : mapper.writeValueAsBytes(tree);
        } catch (JacksonException e) {
            return body;
        }
    }

    private void printTitle(Source.Body body, GroupDescription group) {
        Running running = requireNonNullElse(group.running(), Running.UNKNOWN);
        String runs = Stream.of(running.assignor(), running.client(), running.protocol())
                .filter(Objects::nonNull)
                .collect(Collectors.joining(", "));
        terminal.line(
                Terminal.Style.STRONG,
                "%s: %s, %s, %s%s"
                        .formatted(
                                requireNonNullElse(body.groupId(), "The group"),
                                Words.plural(group.members().size(), "member"),
                                Words.plural(group.topics().size(), "topic"),
                                Words.plural(
                                        group.topics().stream()
                                                .mapToLong(GroupTopic::partitions)
                                                .sum(),
                                        "partition"),
                                runs.isEmpty() ? "" : " (" + runs + ")"));
    }

    private void printAssumptions(List<Warning> assumptions) {
        if (verbose) {
            printWarnings("Assumed", assumptions);
        } else if (!assumptions.isEmpty()) {
            terminal.out.println();
            terminal.item(
                    Terminal.Style.PLAIN,
                    "Assumed:",
                    assumptions.stream().map(Warning::code).collect(Collectors.joining(", "))
                            + ". --verbose explains these.");
        }
    }

    void printWarnings(String title, List<Warning> warnings) {
        if (!warnings.isEmpty()) {
            terminal.heading(title);
            warnings.forEach(warning -> terminal.item(Terminal.Style.PLAIN, "  -", warning.message()));
        }
    }

    void printTable(String title, List<String> columns, List<List<String>> rows) {
        printTable(title, columns, rows, row -> false);
    }

    /** A long table keeps its two ends, and the rows that matter. */
    void printTable(String title, List<String> columns, List<List<String>> rows, IntPredicate matters) {
        List<List<String>> shown = new ArrayList<>(List.of(columns));
        IntStream.range(0, rows.size())
                .filter(row -> verbose || row < ENDS || row >= rows.size() - ENDS || matters.test(row))
                .forEach(row -> shown.add(rows.get(row)));
        if (!rows.isEmpty()) {
            terminal.heading(
                    shown.size() > rows.size()
                            ? title
                            : "%s (%s of %d; --verbose shows all)"
                                    .formatted(
                                            title,
                                            shown.size() > 2 * ENDS + 1
                                                    ? shown.size() - 1
                                                    : "the first and last " + ENDS,
                                            rows.size()));
            terminal.table(shown);
        }
    }

    /** Advice names Kafka's assignors, so those stand for their strategies too. */
    static String strategyFor(String name) {
        return Stream.of(Assignor.values())
                .filter(assignor -> assignor.label.equalsIgnoreCase(name))
                .map(assignor -> assignor.strategy)
                .findFirst()
                .orElse(name);
    }

    /** Empty for no value. */
    static <T> String cell(@Nullable T part, ToDoubleFunction<T> figure) {
        return part == null ? "" : Words.figure(figure.applyAsDouble(part));
    }
}
