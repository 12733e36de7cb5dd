package dev.allot.assign.strategies;

import static java.util.Objects.requireNonNull;

import dev.allot.api.contract.CrossChecked;
import dev.allot.api.contract.GroupMember;
import dev.allot.api.refusal.Refusal;
import dev.allot.core.group.Member;
import dev.allot.core.strategy.Strategy;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The vote that Kafka's coordinator holds in {@code selectProtocol}: among the strategies that are on every list, each
 * member votes for its first, and the one with the most votes wins.
 */
final class Vote {
    private Vote() {}

    /** Nothing if no member has a list. The first member in Kafka's order breaks a tie. */
    static Optional<Choice> winner(@Nullable List<GroupMember> members, Function<String, Choice> named) {
        List<List<Choice>> ballots = CrossChecked.present(members)
                .filter(member -> member.strategies() != null && member.id() != null)
                .sorted(Member.order(GroupMember::instanceId, GroupMember::id))
                .map(member ->
                        requireNonNull(member.strategies()).stream().map(named).toList())
                .toList();
        return ballots.isEmpty() ? Optional.empty() : Optional.of(count(ballots));
    }

    private static Choice count(List<List<Choice>> ballots) {
        Map<Strategy, Integer> votes = new LinkedHashMap<>();
        ballots.get(0).forEach(choice -> votes.put(choice.strategy(), 0));
        ballots.forEach(ballot ->
                votes.keySet().retainAll(ballot.stream().map(Choice::strategy).toList()));
        if (votes.isEmpty()) {
            throw Refusal.invalid(
                    "/members", "No strategy is on every member's list. Add one to all the lists, or set 'strategy'.");
        }
        for (List<Choice> ballot : ballots) {
            ballot.stream()
                    .map(Choice::strategy)
                    .filter(votes::containsKey)
                    .findFirst()
                    .ifPresent(first -> votes.merge(first, 1, Integer::sum));
        }
        Strategy winner =
                Collections.max(votes.entrySet(), Map.Entry.comparingByValue()).getKey();
        return new Choice(winner, ballots.stream().anyMatch(ballot -> ballot.contains(new Choice(winner, true))));
    }
}
