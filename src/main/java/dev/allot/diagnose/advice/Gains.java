package dev.allot.diagnose.advice;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.allot.api.contract.Assignor;
import dev.allot.core.report.Metrics;
import dev.allot.core.strategy.Protocol;
import dev.allot.core.weighted.LowerBound;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** What a switch brings, in the group's own figures. */
record Gains(Situation situation, Prospect prospect, Assignor cure) {

    List<String> over(List<Trouble> troubles) {
        Words words = situation.words;
        Metrics now = requireNonNull(situation.now);
        Metrics then = situation.isBlindToCapacities(cure)
                ? situation.preview(cure).orElseThrow().metrics()
                : situation.result(cure.strategy).orElseThrow();

        List<String> reasons = new ArrayList<>();
        for (Trouble trouble : troubles) {
            boolean mended = Trouble.OF_THE_ASSIGNMENT.contains(trouble) && situation.cures.mends(prospect, trouble);
            reasons.add(mended ? gain(trouble, now, then) : words.say("gain.none", cure.label, trouble.code()));
        }
        reasons.add(words.say("gain.moves", then.migration().moved()));
        if (situation.platform.kind() != Platform.Kind.UNKNOWN
                && situation.platform.kind() != Platform.Kind.OWN_WORKERS) {
            reasons.add(words.say(cure.isOurs() ? "gain.plug-in" : "gain.built-in"));
        }
        situation.cures.left(prospect, Set.copyOf(troubles)).stream()
                .filter(trouble -> !troubles.contains(trouble) && trouble != Trouble.UNEVEN_LOAD)
                .forEach(trouble -> reasons.add(words.say("gain.brings", cure.label, trouble.code())));
        if (cure == Assignor.ROUND_ROBIN && troubles.contains(Trouble.UNEVEN_LOAD)) {
            reasons.add(words.say("gain.by-luck"));
        }
        return reasons;
    }

    private String gain(Trouble trouble, Metrics now, Metrics then) {
        Words words = situation.words;
        return switch (trouble) {
            case BROKEN_RULE -> words.say("gain.rules", cure.label);
            case UNEVEN_LOAD ->
                loadGain(
                        // The metrics of the present have no load while a partition has no owner.
                        requireNonNull(Metrics.of(
                                                situation.group,
                                                situation.held,
                                                Protocol.COOPERATIVE,
                                                LowerBound.of(situation.group),
                                                null)
                                        .load())
                                .max(),
                        requireNonNull(then.load()).max());
            case UNEVEN_COUNTS -> words.say("gain.counts", cure.label, counts(then), counts(now));
            case UNEVEN_TOPICS ->
                words.say(
                        "gain.topics",
                        cure.label,
                        now.balance().topicSkew(),
                        then.balance().topicSkew());
            case UNEVEN_HOSTS ->
                words.say(
                        "gain.hosts",
                        cure.label,
                        requireNonNull(now.hosts()).max(),
                        requireNonNull(then.hosts()).max());
            default ->
                words.say(
                        "gain.racks",
                        cure.label,
                        requireNonNull(now.locality()).crossRack(),
                        requireNonNull(then.locality()).crossRack());
        };
    }

    /** With capacities a load has no unit that the metrics and the findings share. */
    private String loadGain(double now, double then) {
        if (then >= now) {
            return situation.words.say("gain.load-below-peak", cure.label);
        }
        return situation.description.members().stream()
                        .allMatch(member -> requireNonNullElse(member.capacity(), 1.0) == 1)
                ? situation.words.say("gain.load", cure.label, now, then)
                : situation.words.say("gain.load-share", cure.label, Math.round(100 * (1 - then / now)));
    }

    static Words.Span counts(Metrics metrics) {
        return new Words.Span(metrics.balance().min(), metrics.balance().max());
    }
}
