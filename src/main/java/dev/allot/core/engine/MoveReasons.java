package dev.allot.core.engine;

import static dev.allot.core.group.Group.NOBODY;

import dev.allot.core.Tally;
import dev.allot.core.group.Assignment;
import dev.allot.core.group.Group;
import dev.allot.core.group.Member;
import dev.allot.core.group.Ownership;
import dev.allot.core.group.Topics;
import dev.allot.core.report.Load;
import dev.allot.core.report.Move;
import dev.allot.core.strategy.Strategy;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Says why each partition changes hands, from the states before and after. It needs nothing of the solver. */
final class MoveReasons {
    /** By member or host. */
    private record BeforeAndAfter(double[] before, double[] after) {
        /** The two are summed in different orders, so equal loads may differ in their last digits. */
        boolean falls(int index) {
            return after[index] < before[index] * (1 - 1e-12);
        }
    }

    private final Group group;
    private final Bundles bundles;
    private final Set<Strategy.Aim> aims;
    private final Assignment assignment;
    private final Assignment owned;
    private final int[] unitsOwned;
    private final BeforeAndAfter counts;
    private final BeforeAndAfter weights;
    private final BeforeAndAfter hosts;

    // Of the topic at hand.
    private final Tally ofTopicBefore;
    private final Tally ofTopicAfter;
    private double fairShare;

    MoveReasons(Group group, Bundles bundles, Set<Strategy.Aim> aims, Assignment assignment) {
        this.group = group;
        this.bundles = bundles;
        this.aims = aims;
        this.assignment = assignment;
        owned = owned(group);
        unitsOwned = owned(bundles.units).counts();
        counts = new BeforeAndAfter(
                Arrays.stream(owned.counts()).asDoubleStream().toArray(),
                Arrays.stream(assignment.counts()).asDoubleStream().toArray());
        weights = new BeforeAndAfter(Load.weights(group, owned), Load.weights(group, assignment));
        BeforeAndAfter measure = aims.contains(Strategy.Aim.LOAD) ? weights : counts;
        hosts = new BeforeAndAfter(
                group.hosts().totals(member -> measure.before[member]),
                group.hosts().totals(member -> measure.after[member]));
        ofTopicBefore = new Tally(group.memberCount());
        ofTopicAfter = new Tally(group.memberCount());
    }

    private static Assignment owned(Group group) {
        Assignment owned = new Assignment(group);
        for (int partition = 0; partition < group.topics().partitionCount(); partition++) {
            owned.assign(partition, Math.max(NOBODY, group.ownership().owner(partition)));
        }
        return owned;
    }

    List<Move> moves(IntFunction<String> departedOwner) {
        Topics topics = group.topics();
        List<Move> moves = new ArrayList<>();
        for (int topic = 0; topic < topics.count(); topic++) {
            count(topic, owned, ofTopicBefore);
            count(topic, assignment, ofTopicAfter);
            fairShare = (double) topics.size(topic) / bundles.sharers(topic);
            for (int partition = topics.first(topic); partition < topics.end(topic); partition++) {
                int from = group.ownership().owner(partition);
                int to = assignment.memberOf(partition);
                if (from != NOBODY && to != NOBODY && from != to) {
                    moves.add(new Move(
                            topics.get(topic).name(),
                            partition - topics.first(topic),
                            from == Ownership.DEPARTED
                                    ? departedOwner.apply(partition)
                                    : group.members().get(from).id(),
                            group.members().get(to).id(),
                            reason(topic, partition, from)));
                }
            }
        }
        return moves;
    }

    private void count(int topic, Assignment state, Tally tally) {
        tally.reset();
        IntStream.range(group.topics().first(topic), group.topics().end(topic))
                .map(state::memberOf)
                .filter(member -> member != NOBODY)
                .forEach(tally::raise);
    }

    private String reason(int topic, int partition, int from) {
        if (from == Ownership.DEPARTED) {
            return "owner-left";
        }
        Member giver = group.members().get(from);
        if (!giver.subscription().includes(topic)) {
            return "unsubscribed";
        } else if (giver.draining()) {
            return "draining";
        } else if (unitsOwned[from] > giver.cap()) {
            return "over-cap";
        } else if (bundles.isSplit(topic, partition - group.topics().first(topic))) {
            return "co-partitioned";
        }
        return Stream.of(Strategy.Aim.values())
                .filter(aim -> aims.contains(aim) && serves(aim, partition, from))
                .map(aim -> aim.name().toLowerCase(Locale.ROOT).replace('_', '-'))
                .findFirst()
                .orElse(aims.isEmpty() ? "recomputed" : "chain");
    }

    private boolean serves(Strategy.Aim aim, int partition, int from) {
        return switch (aim) {
            case LOAD -> weights.falls(from);
            case BALANCE ->
                counts.falls(from)
                        && (!aims.contains(Strategy.Aim.LOAD)
                                || counts.after[assignment.memberOf(partition)] < counts.before[from]);
            case TOPIC_SPREAD ->
                Math.abs(ofTopicAfter.get(from) - fairShare) < Math.abs(ofTopicBefore.get(from) - fairShare);
            case HOST -> group.hosts().matter() && hosts.falls(group.hosts().of(from));
            case RACK ->
                group.racks().isCrossRack(partition, from)
                        && !group.racks().isCrossRack(partition, assignment.memberOf(partition));
        };
    }
}
