package dev.allot.assign.strategies;

import static java.util.Objects.requireNonNullElse;

import dev.allot.api.contract.Assignor;
import dev.allot.api.contract.GroupDescription;
import dev.allot.api.contract.GroupMember;
import dev.allot.api.contract.GroupOptions;
import dev.allot.api.refusal.Fault;
import dev.allot.core.report.Warning;
import dev.allot.core.strategy.Strategy;
import dev.allot.core.strategy.Strategy.Input;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The strategy that a request picked.
 *
 * @param byKafkaClass whether it was picked by one of its aliases, and not by its own name
 */
public record Choice(Strategy strategy, boolean byKafkaClass) {

    public Optional<Warning> warning() {
        return byKafkaClass && !choosesAsKafkaDoes()
                ? Optional.of(new Warning(
                        "differs-from-kafka",
                        "This is Allot's %s. It keeps the principles of Kafka's class, but may choose other partitions."
                                .formatted(strategy.name())))
                : Optional.empty();
    }

    /** What the group asks for that the strategy cannot honour. A constraint is refused, never dropped. */
    public List<Fault> unhonoured(GroupDescription group) {
        Set<Input> uses = strategy.uses();
        GroupOptions options = requireNonNullElse(group.options(), GroupOptions.NONE);
        List<Fault> faults = new ArrayList<>();
        if (options.tolerance() != null && !uses.contains(Input.OPTIONS)) {
            faults.add(fault("/options", "options.tolerance", "weighted"));
        } else if (options.maxMoves() != null && !uses.contains(Input.OPTIONS) && !uses.contains(Input.MAX_MOVES)) {
            faults.add(fault("/options", "options.maxMoves", "cooperative-sticky"));
        }
        if (!uses.contains(Input.RULES)) {
            if (group.coPartitioned() != null && !uses.contains(Input.JOINS)) {
                faults.add(fault("/coPartitioned", "coPartitioned", "cooperative-sticky"));
            }
            firstWith(group.members(), "draining", GroupMember::draining).ifPresent(faults::add);
            firstWith(group.members(), "maxPartitions", GroupMember::maxPartitions)
                    .ifPresent(faults::add);
        }
        return faults;
    }

    private Optional<Fault> firstWith(
            @Nullable List<GroupMember> members, String rule, Function<GroupMember, @Nullable Object> valueOf) {
        for (int index = 0; members != null && index < members.size(); index++) {
            if (members.get(index) != null && valueOf.apply(members.get(index)) != null) {
                return Optional.of(fault("/members/" + index + "/" + rule, rule, "cooperative-sticky"));
            }
        }
        return Optional.empty();
    }

    private Fault fault(String pointer, String what, String alternative) {
        return new Fault(
                pointer,
                "The %s strategy cannot honour %s. Remove it, or use %s.".formatted(strategy.name(), what, alternative),
                null);
    }

    /** The sticky strategies keep the principles of Kafka's, but may choose other partitions. */
    private boolean choosesAsKafkaDoes() {
        return Stream.of(Assignor.RANGE, Assignor.ROUND_ROBIN)
                .anyMatch(assignor -> assignor.strategy.equals(strategy.name()));
    }

    /** The names of the class in kafka-clients for which a strategy stands, if there is one. */
    static List<String> aliases(Strategy strategy) {
        return Stream.of(Assignor.values())
                .filter(assignor -> !assignor.isOurs()
                        && assignor.label.equals(assignor.strategy)
                        && assignor.label.equals(strategy.name()))
                .flatMap(assignor -> Stream.of(assignor.consumerClass(), assignor.stem + "Assignor"))
                .toList();
    }
}
