package dev.allot.diagnose.advice;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.allot.api.contract.Assignor;
import dev.allot.api.contract.LeftTopic;
import dev.allot.core.group.Group;
import dev.allot.core.report.Metrics;
import dev.allot.diagnose.evidence.Evidence;
import dev.allot.diagnose.evidence.RecordCounts;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Why a group without findings should be left as it is, and what the figures could not show. */
record ReasonsToKeep(Situation situation) {

    List<String> reasons(List<Trouble> tradeOffs) {
        Evidence evidence = situation.evidence;
        Words words = situation.words;
        Metrics now = requireNonNull(situation.now);
        List<String> reasons = new ArrayList<>();
        if (evidence.hasUnknownReaders()) {
            reasons.add(words.say(evidence.observed.ownersUnknown() != null ? "keep.owners-unknown" : "keep.assign"));
        } else if (!situation.isWhole()) {
            reasons.add(words.say("keep.excerpt"));
        } else {
            reasons.add(words.say(
                    situation.platform.isStreams() || !tradeOffs.isEmpty() ? "keep.counts" : "keep.best-counts",
                    Gains.counts(now)));
        }
        tradeOffs.forEach(trouble -> reasons.add(price(trouble, now)));
        if (evidence.hasTwoReadings()) {
            explainKeepingUp(now, reasons);
        } else {
            reasons.add(words.say(evidence.knowsLoad() ? "keep.no-pace" : "keep.one-reading"));
        }
        requireNonNullElse(evidence.observed.leftTopics(), List.<LeftTopic>of()).stream()
                .filter(topic -> topic.lag() > 0)
                .limit(1)
                .forEach(topic -> reasons.add(words.say("keep.left-topic", topic.name(), topic.lag())));
        Group group = situation.group;
        if (group.cohorts().count() > 1
                && IntStream.range(0, group.topics().count())
                        .allMatch(topic -> group.cohorts().subscriberCount(topic) < group.memberCount())
                && situation.platform.assignor() != null
                && situation.platform.assignor().isEager()
                && situation.platform.kind() != Platform.Kind.BROKER_SIDE) {
            reasons.add(words.say("keep.many-applications"));
        }
        return reasons;
    }

    private String price(Trouble trouble, Metrics now) {
        Words words = situation.words;
        if (trouble == Trouble.UNEVEN_LOAD) {
            return words.say(
                            "keep.trade-off.uneven-load",
                            requireNonNull(now.load()).max(),
                            situation.lowestPeak()) + " " + words.say("stuck-with.fleet");
        }
        if (trouble == Trouble.CROSS_RACK
                && situation.isBalancedByLoad()
                && Imbalance.crossesMore(now, situation.afresh())) {
            return words.say("keep.only-for-load", Imbalance.crossRack(now), Imbalance.crossRack(situation.afresh()));
        }
        return words.say("keep.trade-off." + trouble.code());
    }

    private void explainKeepingUp(Metrics now, List<String> reasons) {
        Evidence evidence = situation.evidence;
        Words words = situation.words;
        RecordCounts all = evidence.recordsOf(evidence.partitions().toArray());
        reasons.add(words.say("keep.keeps-up", all.arrived(), all.consumed(), all));
        if (evidence.seconds == null) {
            reasons.add(words.say("keep.assumed-minute"));
        }
        evidence.samplesToCatchUp().ifPresent(samples -> reasons.add(words.say("keep.catches-up", samples)));
        if (now.load() != null
                && situation.platform.assignor() != Assignor.ROUND_ROBIN
                && all.arrived() > 0
                && now.load().max() >= 1.5 * now.load().lowerBound()
                && situation.isWhole()
                && situation.group.memberCount() > 0) {
            reasons.add(words.say("keep.chance", now.load().max()));
        }
    }
}
