package dev.allot.advice;

import dev.allot.contract.AssignmentResponse;
import dev.allot.core.report.Balance;
import dev.allot.core.report.Metrics;
import dev.allot.core.strategy.StickyStrategy;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns findings into one recommendation. It acts on the worst trouble that can be acted on. */
final class Adviser {
    private static final List<Trouble> NEED_A_LOOK_FIRST =
            List.of(Trouble.NO_MEMBERS, Trouble.UNREAD_PARTITIONS, Trouble.STUCK_PARTITION, Trouble.SLOW_MEMBER);

    private final Situation situation;
    private final Findings findings;
    private final Cures cures;
    private final String bestFit;
    private final List<String> reasons = new ArrayList<>();

    Adviser(Situation situation, Findings findings, List<AssignmentResponse> results) {
        this.situation = situation;
        this.findings = findings;
        cures = new Cures(situation);
        bestFit = Cures.bestFit(results, situation.knowsLoad()).strategy();
    }

    Recommendation recommend(List<Trend.Shortage> shortages) {
        List<Trouble> troubles = findings.troubles();
        if (NEED_A_LOOK_FIRST.stream().anyMatch(findings::has)) {
            return lookFirst();
        }
        if (!shortages.isEmpty()) {
            return scaleOut(shortages);
        }
        if (situation.now == null) {
            return chooseForANewGroup();
        }
        List<Trouble> mendable =
                troubles.stream().filter(Trouble.OF_THE_ASSIGNMENT::contains).toList();
        Optional<Assignor> cure = cures.choose(mendable);
        if (cure.isPresent()) {
            reasons.addAll(new Gains(situation, cure.get()).over(troubles));
            return switchTo(cure.get());
        }
        if (troubles.isEmpty()) {
            return keep(situation.now);
        }
        boolean idlersOnly = troubles.stream()
                .allMatch(trouble -> trouble == Trouble.TOO_MANY_MEMBERS || trouble == Trouble.UNEVEN_HOSTS);
        if (idlersOnly && findings.has(Trouble.TOO_MANY_MEMBERS)) {
            return scaleIn();
        }
        return investigate(
                troubles.get(0) == Trouble.BACKLOG
                        ? "Lag alone does not show that anything is wrong with the assignment."
                        : "No switch of assignor mends this.");
    }

    private Recommendation keep(Metrics now) {
        Balance balance = now.balance();
        reasons.add("Members hold %s partitions each%s."
                .formatted(
                        Words.span(balance.min(), balance.max()),
                        situation.platform.isStreams() ? "" : ", and no other assignment would be markedly better"));
        if (situation.hasTwoReadings()) {
            explainKeepingUp(now);
        } else if (!situation.knowsLoad()) {
            reasons.add(
                    "This counts partitions only. If one consumer runs hot, import two readings taken a minute or more apart, or give weights.");
        }
        return unswitched("keep", null, List.of());
    }

    private void explainKeepingUp(Metrics now) {
        int[] partitions = situation.partitions().toArray();
        double arrived = Situation.sum(partitions, situation::weight);
        double read = Situation.sum(partitions, partition -> situation.consumed[partition]);
        double waiting = Situation.sum(partitions, situation::lag);
        reasons.add(
                "No member falls markedly behind: %s records arrived between the readings, %s were read, and %s wait."
                        .formatted(Words.figure(arrived), Words.figure(read), Words.figure(waiting)));
        if (waiting > Math.max(arrived, Situation.HANDFUL * situation.group.memberCount())) {
            reasons.add(
                    read > 1.05 * arrived
                            ? "At this pace the backlog is gone in about %s times the time between the readings."
                                    .formatted(Words.figure(Math.ceil(waiting / (read - arrived))))
                            : "That backlog is hardly shrinking. Unless the delay is meant, add consumers or make records cheaper to handle.");
        }
        if (now.load() != null
                && now.load().max() >= 1.5 * now.load().lowerBound()
                && arrived > 0
                && !situation.exceeds(now.load().max(), now.load().lowerBound(), 1.5)) {
            reasons.add(
                    "The busiest member got %s records, but among so few that may be chance. Readings further apart would tell."
                            .formatted(Words.figure(now.load().max())));
        }
    }

    /** The other findings may be no more than its effects. */
    private Recommendation lookFirst() {
        reasons.add("The worst of it is nothing that another strategy would mend.");
        List<Step> steps = new ArrayList<>();
        NEED_A_LOOK_FIRST.stream()
                .filter(findings::has)
                .forEach(trouble -> steps.addAll(Inquiries.into(trouble, situation)));
        if (!NEED_A_LOOK_FIRST.containsAll(findings.troubles())) {
            steps.add(new Step(
                    "Once that is mended, import the group again, and see which of the other findings remain."));
        }
        return unswitched("investigate", null, steps);
    }

    private Recommendation investigate(String why) {
        reasons.add(why);
        List<Step> steps = findings.troubles().stream()
                .filter(trouble -> !Trouble.OF_THE_ASSIGNMENT.contains(trouble)
                        || cures.choose(List.of(trouble)).isEmpty())
                .flatMap(trouble -> Inquiries.into(trouble, situation).stream())
                .distinct()
                .toList();
        return unswitched("investigate", null, steps);
    }

    private Recommendation scaleOut(List<Trend.Shortage> shortages) {
        ScaleOut plan = new ScaleOut(situation, shortages);
        reasons.addAll(plan.reasons);
        if (findings.has(Trouble.HEAVY_PARTITION)) {
            reasons.add(
                    "Scaling does not mend heavy-partition: a partition that gets more than one member can read goes on falling behind.");
            plan.steps.addAll(Inquiries.into(Trouble.HEAVY_PARTITION, situation));
        }
        return plan.target == null
                ? unswitched("scale", plan.members, plan.steps)
                : new Recommendation(
                        "scale",
                        plan.target.strategy,
                        plan.target.label,
                        plan.members,
                        reasons,
                        plan.steps,
                        plan.kafkaConfig);
    }

    private Recommendation scaleIn() {
        int members = situation.group.memberCount()
                - Snapshot.idleAtBest(
                        situation, situation.best(StickyStrategy.cooperative()).orElseThrow());
        reasons.add("%s can read all there is. The others do no harm, and are worth keeping only as standbys."
                .formatted(Words.plural(members, "member")));
        String hosts = situation.group.hosts().matter() ? ", leaving about as many on each host" : "";
        return members == 0
                ? investigate("No member reads anything.")
                : unswitched(
                        "scale",
                        members,
                        List.of(new Step("Stop consumers that hold nothing, one at a time, until %d are left%s."
                                .formatted(members, hosts))));
    }

    /** With no previous state there is nothing to compare with, so the figures alone decide. */
    private Recommendation chooseForANewGroup() {
        reasons.add("The request does not say who holds what, so this goes by what each strategy would give.");
        reasons.add(figures(bestFit));
        Assignor running = situation.platform.assignor();
        if (situation.platform.isStreams() || (running != null && running.strategy.equals(bestFit))) {
            return unswitched("keep", null, List.of());
        }
        return situation.platform.offers().stream()
                .filter(offer -> offer.strategy.equals(bestFit)
                        && (offer.isOurs() || situation.group.joins().isEmpty()))
                .filter(offer -> situation.group.joins().isEmpty() || !situation.platform.needsBrokerPlugIn())
                .findFirst()
                .map(this::switchTo)
                .orElseGet(() -> new Recommendation(
                        "switch",
                        bestFit,
                        null,
                        null,
                        reasons,
                        List.of(new Step(
                                "Post the group to /assignments with the strategy %s, and have your workers follow the answer."
                                        .formatted(bestFit))),
                        null));
    }

    private String figures(String strategy) {
        Metrics metrics = situation.result(strategy).orElseThrow();
        return metrics.load() != null && situation.knowsLoad()
                ? "Under %s the peak load is %s, and no assignment can go below %s."
                        .formatted(
                                strategy,
                                Words.figure(metrics.load().max()),
                                Words.figure(metrics.load().lowerBound()))
                : "Under %s members hold %s partitions each."
                        .formatted(
                                strategy,
                                Words.span(
                                        metrics.balance().min(),
                                        metrics.balance().max()));
    }

    private Recommendation switchTo(Assignor target) {
        Rollout rollout = new Rollout(situation, target);
        reasons.addAll(rollout.costs);
        List<Step> steps = new ArrayList<>(rollout.steps);
        Stream.of(Trouble.HEAVY_PARTITION, Trouble.FALLING_BEHIND, Trouble.BACKLOG)
                .filter(findings::has)
                .forEach(trouble -> steps.addAll(Inquiries.into(trouble, situation)));
        return new Recommendation(
                "switch",
                target.strategy,
                situation.platform.kind() == Platform.Kind.OWN_WORKERS ? null : target.label,
                null,
                reasons,
                steps,
                rollout.kafkaConfig);
    }

    private Recommendation unswitched(String action, @Nullable Integer members, List<Step> steps) {
        if (situation.platform.isStreams()) {
            reasons.add("Kafka Streams assigns its own tasks, and takes no assignor.");
        }
        Assignor running = situation.platform.assignor();
        return new Recommendation(
                action,
                running != null && situation.result(running.strategy).isPresent() ? running.strategy : bestFit,
                null,
                members,
                reasons,
                steps,
                null);
    }
}
