package dev.allot.diagnose.advice;

import dev.allot.api.contract.Assignor;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Picks among the assignors that a group could switch to, by what each would give. */
final class Cures {

    /** Puts first the set that lacks the worst trouble on which the two differ. So advice can never go round in a circle. */
    private static final Comparator<Set<Trouble>> MILDER = (one, other) -> Stream.of(Trouble.values())
            .mapToInt(trouble -> Boolean.compare(one.contains(trouble), other.contains(trouble)))
            .filter(order -> order != 0)
            .findFirst()
            .orElse(0);

    private static final Set<Assignor> STICKY =
            Set.of(Assignor.STICKY, Assignor.COOPERATIVE_STICKY, Assignor.UNIFORM, Assignor.ALLOT_STICKY);

    private final Situation situation;
    private @Nullable List<Prospect> prospects;

    Cures(Situation situation) {
        this.situation = situation;
    }

    /** The assignors that the group could switch to, that were compared, and that keep its joins. The cheapest is first. */
    Stream<Assignor> offers() {
        return situation.platform.offers().stream()
                .filter(offer -> offer != situation.platform.assignor() && situation.mayRecommend(offer.strategy))
                .filter(offer -> situation.group.joins().isEmpty() || situation.platform.runsInConsumers(offer));
    }

    private List<Prospect> prospects() {
        if (prospects == null) {
            prospects = offers().filter(offer -> offer != Assignor.ALLOT_WEIGHTED || situation.evidence.knowsLoad())
                    // Evening out the load of unlike members is worth a restart of the brokers only if one falls
                    // behind.
                    .filter(offer -> offer != Assignor.ALLOT_WEIGHTED
                            || !situation.isBlindToCapacities(offer)
                            || situation.hasOverload())
                    .flatMap(offer -> Prospect.of(offer, situation).stream())
                    .toList();
        }
        return prospects;
    }

    Optional<Prospect> prospect(Assignor offer) {
        return prospects().stream()
                .filter(prospect -> prospect.assignor() == offer)
                .findFirst();
    }

    /** The switch that leaves the mildest troubles, if those are milder than the present ones. */
    Optional<Prospect> choose(Set<Trouble> present) {
        return prospects().stream()
                .filter(prospect -> MILDER.compare(left(prospect, present), present) < 0)
                .min(Comparator.comparing((Prospect prospect) -> left(prospect, present), MILDER));
    }

    /** For a group in which nobody holds anything yet. The present assignor wins a tie. */
    Optional<Prospect> first() {
        Stream<Prospect> running =
                Stream.ofNullable(situation.platform.assignor()).flatMap(own -> Prospect.of(own, situation).stream());
        return Stream.concat(running, prospects().stream()).min(Comparator.comparing(Prospect::troubles, MILDER));
    }

    /** The troubles that would be found after the switch. */
    Set<Trouble> left(Prospect prospect, Set<Trouble> present) {
        Set<Trouble> left = EnumSet.noneOf(Trouble.class);
        left.addAll(prospect.troubles());
        if (present.contains(Trouble.UNEVEN_LOAD) && situation.hasOverload()) {
            left.remove(Trouble.UNEVEN_LOAD);
            left.addAll(relieves(prospect) ? Set.of() : Set.of(Trouble.UNEVEN_LOAD));
        } else if (!present.contains(Trouble.UNEVEN_LOAD) && !isWorse(prospect)) {
            left.remove(Trouble.UNEVEN_LOAD);
        }
        if (STICKY.contains(prospect.assignor())) {
            // These pay no heed to topics, whatever the preview happens to show.
            boolean sharesTopics = situation.platform.assignor() == Assignor.ROUND_ROBIN
                    || situation.platform.assignor() == Assignor.ALLOT_SPREAD;
            left.remove(Trouble.UNEVEN_TOPICS);
            left.addAll(
                    present.contains(Trouble.UNEVEN_TOPICS)
                                    || (sharesTopics && situation.group.topics().count() > 1)
                            ? Set.of(Trouble.UNEVEN_TOPICS)
                            : Set.of());
        }
        if (present.contains(Trouble.BROKEN_RULE) && !prospect.assignor().isOurs()) {
            left.add(Trouble.BROKEN_RULE);
        }
        if (situation.platform.dealsEvenly()
                && situation.group.cohorts().count() == 1
                && prospect.assignor() != Assignor.ALLOT_WEIGHTED) {
            // The present assignor would even them out too, so they have a cause that no switch removes.
            left.addAll(present.contains(Trouble.UNEVEN_COUNTS) ? Set.of(Trouble.UNEVEN_COUNTS) : Set.of());
        }
        return left;
    }

    private boolean isWorse(Prospect prospect) {
        return situation.now != null
                && situation.now.load() != null
                && prospect.peak() > situation.now.load().max();
    }

    /** Whether those who fall behind would keep up, as far as any assignment lets them. */
    private boolean relieves(Prospect prospect) {
        boolean moves = situation
                        .preview(prospect.assignor())
                        .orElseThrow()
                        .metrics()
                        .migration()
                        .moved()
                > 0;
        // One that leaves the load uneven would be followed by a second switch, where there is a better.
        boolean isFinal = !prospect.troubles().contains(Trouble.UNEVEN_LOAD)
                || prospects().stream().allMatch(other -> other.troubles().contains(Trouble.UNEVEN_LOAD));
        return moves && isFinal && prospect.peak() <= Math.max(0.99 * situation.limit(), 1.06 * situation.lowestPeak());
    }

    boolean mends(Prospect prospect, Trouble trouble) {
        return !left(prospect, Set.of(trouble)).contains(trouble);
    }

    boolean anyMends(Trouble trouble) {
        return prospects().stream().anyMatch(prospect -> mends(prospect, trouble));
    }
}
