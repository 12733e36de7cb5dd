package dev.allot.diagnose.advice;

import static java.util.Objects.requireNonNull;

import dev.allot.api.contract.Assignor;
import dev.allot.core.report.Metrics;
import java.util.ArrayList;
import java.util.List;

/** What a switch brings, in the group's own figures. */
record Gains(Situation situation, Assignor cure) {

    List<String> over(List<Trouble> troubles) {
        Words words = situation.words;
        Metrics now = requireNonNull(situation.now);
        Metrics then = situation.result(cure.strategy).orElseThrow();
        Cures cures = new Cures(situation);
        List<String> reasons = new ArrayList<>();
        for (Trouble trouble : troubles) {
            boolean mended = Trouble.OF_THE_ASSIGNMENT.contains(trouble) && cures.mends(cure, trouble);
            reasons.add(mended ? gain(trouble, now, then) : words.say("gain.none", cure.label, trouble.code()));
        }
        reasons.add(words.say("gain.moves", then.migration().moved()));
        if (situation.platform.kind() != Platform.Kind.UNKNOWN
                && situation.platform.kind() != Platform.Kind.OWN_WORKERS) {
            reasons.add(words.say(cure.isOurs() ? "gain.plug-in" : "gain.built-in"));
        }
        if (cures.racksMatter() && !cures.mends(cure, Trouble.CROSS_RACK) && !troubles.contains(Trouble.CROSS_RACK)) {
            reasons.add(words.say("gain.loses-racks", cure.label));
        }
        return reasons;
    }

    private String gain(Trouble trouble, Metrics now, Metrics then) {
        Words words = situation.words;
        return switch (trouble) {
            case BROKEN_RULE -> words.say("gain.rules", cure.label);
            case UNEVEN_LOAD ->
                requireNonNull(then.load()).max() < requireNonNull(now.load()).max()
                        ? words.say(
                                "gain.load",
                                cure.label,
                                now.load().max(),
                                then.load().max())
                        : words.say("gain.load-below-peak", cure.label);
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

    static Words.Span counts(Metrics metrics) {
        return new Words.Span(metrics.balance().min(), metrics.balance().max());
    }
}
