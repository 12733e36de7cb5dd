package dev.allot.diagnose.advice;

import dev.allot.api.contract.Assignor;
import dev.allot.core.group.Group;
import dev.allot.core.group.Topic;
import dev.allot.core.group.Topics;
import dev.allot.diagnose.sizing.Sizing;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** The way to enough members for a group that falls behind. Its steps together must end the lag. */
final class ScaleOut {
    final List<String> reasons = new ArrayList<>();
    final List<Step> steps = new ArrayList<>();
    final int members;

    /** For each new member, one that it should be like. Empty if all are alike. */
    final List<String> startLike = new ArrayList<>();

    /** The assignor that it needs first, if any. */
    final Optional<Assignor> target;

    private final Situation situation;
    private final int perHost;
    private final Topics units;

    ScaleOut(Situation situation, List<Shortage> shortages) {
        this.situation = situation;
        Words words = situation.words;
        Group group = situation.group;
        units = situation.units();
        boolean alike = group.cohorts().count() == 1;
        perHost = alike
                        && group.hosts().count() > 1
                        && group.memberCount() % group.hosts().count() == 0
                ? group.memberCount() / group.hosts().count()
                : 1;
        // An assignor that only counts may put the busiest partitions on one member.
        boolean needsWeights = !situation.isBalancedByLoad()
                && shortages.stream().anyMatch(shortage -> moreIfCounted(shortage) > more(shortage));
        Optional<Assignor> weighted = situation
                .cures
                .offers()
                .filter(offer -> needsWeights
                        && offer == Assignor.ALLOT_WEIGHTED
                        && (!group.hasCapacities() || situation.platform.runsInConsumers(offer)))
                .findFirst();
        boolean byCount = needsWeights && weighted.isEmpty();
        int[] more = shortages.stream()
                .mapToInt(shortage -> byCount ? Math.max(more(shortage), moreIfCounted(shortage)) : more(shortage))
                .toArray();
        boolean underRange = alike && weighted.isEmpty() && situation.platform.assignor() == Assignor.RANGE;
        int fit = shortages.get(0).scaling().mostThatFit(shortages.get(0).weakest());
        target = underRange ? leaveRange(group.memberCount() + more[0], fit) : weighted;
        if (underRange && target.isEmpty()) {
            more[0] = Math.max(more[0], inWholeHosts(enoughUnderRange(fit) - group.memberCount()));
        }
        int count = group.memberCount();
        for (int at = 0; at < more.length; at++) {
            count += more[at];
            if (!alike) {
                startLike.addAll(Collections.nCopies(
                        more[at], situation.id(shortages.get(at).like())));
            }
            String some =
                    Words.plural(more[at], situation.platform.isStreams() ? "more stream thread" : "more consumer");
            steps.add(new Step(
                    situation.platform.client().equals("connect")
                            ? words.say("scale.tasks", count)
                            : alike
                                    ? words.say("scale.start", some, count)
                                    : words.say(
                                            "scale.start-like",
                                            some,
                                            situation.id(shortages.get(at).like()),
                                            count)));
        }
        members = count;
        reasons.add(
                0,
                words.say(byCount ? "scale.by-count" : "scale.out", members) + " " + words.say("scale.shared-limit"));
        weighted.ifPresent(assignor -> reasons.add(words.say("scale.needs-weights", assignor.label)));
    }

    /** How many members to add if the load is shared well, with room to catch up. */
    private int more(Shortage shortage) {
        return inWholeHosts(shortage.scaling().membersFor(Sizing.HEADROOM * shortage.limit()) - shortage.present());
    }

    private int moreIfCounted(Shortage shortage) {
        return inWholeHosts(shortage.scaling().membersIfCounted(shortage.weakest()) - shortage.count());
    }

    private int inWholeHosts(int count) {
        return (count + perHost - 1) / perHost * perHost;
    }

    /**
     * An assignor to replace range, if range would not use the new members well. Kafka's RangeAssignor deals every
     * topic from the first member on. With three topics of 4 partitions and 12 members, 4 members get 3 partitions each
     * and 8 get none.
     */
    private Optional<Assignor> leaveRange(int count, int fit) {
        int even = (units.partitionCount() - 1) / count + 1;
        if (mostUnderRange(count) < Situation.MARKED * even && mostUnderRange(count) <= Math.max(fit, even)) {
            return Optional.empty();
        }
        reasons.add(situation.words.say("scale.range", (double) mostUnderRange(count) / even));
        return situation.cures.offers().findFirst();
    }

    private int enoughUnderRange(int fit) {
        int useful = units.all().stream().mapToInt(Topic::partitions).max().orElseThrow();
        return IntStream.range(1, useful)
                .filter(count -> mostUnderRange(count) <= fit)
                .findFirst()
                .orElse(useful);
    }

    private int mostUnderRange(int count) {
        return units.all().stream()
                .mapToInt(topic -> (topic.partitions() - 1) / count + 1)
                .sum();
    }
}
