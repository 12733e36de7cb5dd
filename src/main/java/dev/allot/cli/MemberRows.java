package dev.allot.cli;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.allot.api.contract.GroupDescription;
import dev.allot.api.contract.GroupMember;
import dev.allot.api.contract.GroupTopic;
import dev.allot.core.group.Holdings;
import dev.allot.diagnose.advice.Words;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What each member holds, as the rows of a table with the busiest first. */
final class MemberRows {
    private record MemberRow(
            GroupMember member,
            int partitions,
            @Nullable Double load,
            @Nullable Double lag) {
        List<String> cells() {
            String rule = member.draining() != null
                    ? "draining"
                    : member.maxPartitions() != null ? "at most " + member.maxPartitions() : "";
            return List.of(
                    member.id(),
                    requireNonNullElse(member.host(), ""),
                    requireNonNullElse(member.rack(), ""),
                    rule,
                    Words.figure(partitions),
                    GroupCommand.cell(load, value -> value),
                    GroupCommand.cell(lag, value -> value));
        }
    }

    private MemberRows() {}

    static List<String> columns(GroupDescription group) {
        return List.of("member", "host", "rack", "rule", "partitions", new LoadFormat(group).title("load"), "lag");
    }

    static List<List<String>> of(GroupDescription group, Holdings held) {
        Map<String, GroupTopic> topics =
                group.topics().stream().collect(Collectors.toMap(GroupTopic::name, topic -> topic));
        Map<String, GroupMember> members =
                group.members().stream().collect(Collectors.toMap(GroupMember::id, member -> member));
        double[][] weights = held.topicNames().stream()
                .map(name -> requireNonNull(topics.get(name)).weights())
                .toArray(double[][]::new);
        double[][] lags = held.topicNames().stream()
                .map(name -> requireNonNull(topics.get(name)).lag())
                .toArray(double[][]::new);
        LoadFormat loads = new LoadFormat(group);
        return IntStream.range(0, held.holders().size())
                .mapToObj(holder -> {
                    GroupMember member =
                            requireNonNull(members.get(held.holders().get(holder)));
                    Double weight = sum(held, holder, weights);
                    return new MemberRow(
                            member,
                            held.end(holder) - held.first(holder),
                            weight == null ? null : loads.shown(weight) / requireNonNullElse(member.capacity(), 1.0),
                            sum(held, holder, lags));
                })
                .sorted(Comparator.comparingDouble((MemberRow row) -> requireNonNullElse(row.load, 0.0))
                        .thenComparingInt(MemberRow::partitions)
                        .thenComparingDouble(row -> requireNonNullElse(row.lag, 0.0))
                        .reversed())
                .map(MemberRow::cells)
                .toList();
    }

    /** Null if no topic has the amounts. */
    private static @Nullable Double sum(Holdings held, int holder, double[][] amountsOfTopic) {
        return Stream.of(amountsOfTopic).allMatch(Objects::isNull)
                ? null
                : IntStream.range(held.first(holder), held.end(holder))
                        .filter(entry -> amountsOfTopic[held.topic(entry)] != null)
                        .mapToDouble(entry -> amountsOfTopic[held.topic(entry)][held.number(entry)])
                        .sum();
    }
}
