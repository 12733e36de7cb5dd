package dev.allot.strategies;

import dev.allot.core.strategy.Strategy;
import dev.allot.web.Refusal;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Kafka's vote: among the strategies on every list, each member votes for its first, and most votes win. */
final class Vote {
    private Vote() {}

    /** The ballots come in the members' order, and the first one breaks a tie. */
    static Choice winner(List<List<Choice>> ballots) {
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
