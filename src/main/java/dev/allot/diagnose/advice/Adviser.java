package dev.allot.diagnose.advice;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.allot.api.contract.AssignmentResponse;
import dev.allot.api.contract.Assignor;
import dev.allot.core.group.Member;
import dev.allot.core.report.Warning;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns findings into one recommendation. It acts on the worst trouble that can be acted on. */
final class Adviser {
    private final Situation situation;
    private final Words words;
    private final Findings findings;
    private final Cures cures;
    private final InvestigationSteps investigation;
    private final List<String> reasons = new ArrayList<>();
    private final List<Step> steps = new ArrayList<>();
    private @Nullable Assignor target;
    private @Nullable String kafkaConfig;
    private @Nullable List<String> toStop;
    private @Nullable List<String> startLike;

    Adviser(Situation situation, Findings findings) {
        this.situation = situation;
        this.findings = findings;
        words = situation.words;
        cures = situation.cures;
        investigation = new InvestigationSteps(situation);
    }

    Recommendation recommend(List<Shortage> shortages) {
        List<Trouble> troubles = findings.troubles();
        // Records that are deleted unread are lost for good, so that comes before any other step.
        investigate(trouble -> trouble == Trouble.NEAR_RETENTION);
        if (findings.causes().stream().anyMatch(Cause::needsALookFirst)) {
            return lookFirst();
        }
        if (!situation.isWhole() && (findings.has(Trouble.UNEVEN_LOAD) || findings.has(Trouble.FALLING_BEHIND))) {
            reasons.add(words.say("why.excerpt"));
            steps.add(new Step(words.say("do.whole-table")));
            return finish("investigate", null);
        }
        if (!shortages.isEmpty()) {
            return scaleOut(shortages);
        }
        if (situation.now == null
                && findings.causes().stream()
                        .allMatch(cause -> cause == Cause.IDLE_MEMBERS || cause == Cause.ABOVE_FAIR_SHARE)) {
            return chooseForANewGroup();
        }
        if (findings.has(Trouble.BROKEN_RULE)
                && situation.group.cohorts().haveLimits()
                && situation.platform.assignor() != null) {
            return withoutLimitsInKafka();
        }
        if (awaitsARebalance()) {
            reasons.add(words.say("keep.until-rebalance"));
            return finish("keep", null);
        }
        Set<Trouble> curable =
                troubles.stream().filter(Trouble.OF_THE_ASSIGNMENT::contains).collect(Collectors.toSet());
        Optional<Prospect> cure = curable.isEmpty() ? Optional.empty() : cures.choose(curable);
        if (cure.isPresent()) {
            reasons.addAll(new Gains(situation, cure.get(), cure.get().assignor()).over(troubles));
            return switchTo(cure.get().assignor());
        }
        if (troubles.isEmpty()) {
            reasons.addAll(new ReasonsToKeep(situation).reasons(findings.tradeOffs));
            return finish("keep", null);
        }
        boolean idlersOnly = troubles.stream()
                .allMatch(trouble -> trouble == Trouble.TOO_MANY_MEMBERS || trouble == Trouble.UNEVEN_HOSTS);
        if (idlersOnly
                && findings.has(Trouble.TOO_MANY_MEMBERS)
                && BalanceFindings.idleAtBest(situation) < situation.group.memberCount()) {
            return scaleIn();
        }
        reasons.add(words.say(
                switch (troubles.get(0)) {
                    case BACKLOG ->
                        findings.causes().contains(Cause.LONG_BACKLOG) ? "why.no-assignor" : "why.lag-alone";
                    case UNEVEN_BACKLOG -> "why.backlog";
                    case UNEVEN_LOAD, UNEVEN_COUNTS, UNEVEN_TOPICS, UNEVEN_HOSTS, CROSS_RACK -> "why.no-own-assignor";
                    default -> "why.no-assignor";
                }));
        investigate(trouble -> trouble != Trouble.NEAR_RETENTION);
        return finish("investigate", null);
    }

    /** Whether the group has only been edited: it has lost a member, gained partitions, or gained a member that its own assignor will use. */
    private boolean awaitsARebalance() {
        if (findings.causes().contains(Cause.AWAITS_REBALANCE)) {
            return findings.causes().stream()
                    .allMatch(cause -> cause == Cause.AWAITS_REBALANCE || cause == Cause.ABOVE_FAIR_SHARE);
        }
        Assignor running = situation.platform.assignor();
        return running != null
                && findings.has(Trouble.UNEVEN_COUNTS)
                && !situation.evidence.hasTwoReadings()
                && situation.description.previous() != null
                && !situation
                        .description
                        .previous()
                        .holders()
                        .containsAll(situation.members().mapToObj(situation::id).toList())
                && Prospect.of(running, situation)
                        .filter(own -> own.troubles().isEmpty())
                        .isPresent();
    }

    private void investigate(Predicate<Trouble> into) {
        steps.addAll(investigation.into(findings.causes().stream().filter(cause -> into.test(cause.trouble))));
    }

    private Recommendation lookFirst() {
        boolean onlyDoubt = findings.causes().stream()
                .filter(Cause::needsALookFirst)
                .allMatch(cause -> cause.trouble == Trouble.UNCLEAR);
        reasons.add(words.say(onlyDoubt ? "why.doubt" : "why.no-assignor"));
        if (onlyDoubt && situation.evidence.hasTwoReadings() && situation.evidence.seconds == null) {
            steps.add(new Step(words.say("do.give-time")));
        }
        steps.addAll(investigation.into(
                findings.causes().stream().filter(cause -> cause.needsALookFirst() || cause == Cause.NOT_COMMITTING)));
        if (!onlyDoubt && !findings.causes().stream().allMatch(Cause::needsALookFirst)) {
            steps.add(new Step(words.say("do.then-again")));
        }
        return finish("investigate", null);
    }

    private Recommendation scaleOut(List<Shortage> shortages) {
        ScaleOut plan = new ScaleOut(situation, shortages);
        reasons.addAll(plan.reasons);
        plan.target.ifPresent(this::addSwitchSteps);
        steps.addAll(plan.steps);
        startLike = plan.startLike.isEmpty() ? null : plan.startLike;
        List<String> draining = situation.platform.assignor() == null ? List.of() : draining();
        if (!draining.isEmpty()) {
            stop(draining);
        }
        steps.add(new Step(words.say("scale.measure-again")));
        if (findings.has(Trouble.HEAVY_PARTITION)) {
            reasons.add(words.say("scale.heavy-stays"));
        }
        investigate(trouble -> trouble == Trouble.HEAVY_PARTITION || trouble == Trouble.NOT_COMMITTING);
        return finish("scale", plan.members - draining.size());
    }

    private Recommendation scaleIn() {
        int members = situation.group.memberCount() - BalanceFindings.idleAtBest(situation);
        reasons.add(words.say("scale.in", members));
        toStop = BalanceFindings.spare(situation);
        steps.add(new Step(
                words.say(situation.group.hosts().matter() ? "scale.stop-idle-by-host" : "scale.stop-idle", members)));
        return finish("scale", members);
    }

    /** No assignor in Kafka knows caps or draining. To drain a consumer there is to stop it. */
    private Recommendation withoutLimitsInKafka() {
        List<String> draining = draining();
        Assignor running = requireNonNull(situation.platform.assignor());
        boolean keepsJoins = situation.group.joins().isEmpty()
                || running == Assignor.RANGE
                || (running.isOurs() && !situation.platform.needsBrokerPlugIn());
        Optional<Assignor> joiner =
                keepsJoins ? Optional.empty() : cures.offers().findFirst();
        reasons.add(words.say("why.no-limits"));
        if (draining.isEmpty()
                || draining.size() == situation.group.memberCount()
                || situation.group.members().stream().anyMatch(member -> member.cap() != Member.NO_CAP)
                || (!keepsJoins && joiner.isEmpty())) {
            steps.add(new Step(words.say("do.follow-plan", Assignor.ALLOT_STICKY.strategy)));
            return finish("investigate", null);
        }
        joiner.ifPresent(assignor -> {
            reasons.add(words.say("why.keep-joins", running.label, assignor.label));
            addSwitchSteps(assignor);
        });
        stop(draining);
        return finish("scale", situation.group.memberCount() - draining.size());
    }

    private List<String> draining() {
        return situation.group.members().stream()
                .filter(Member::draining)
                .map(Member::id)
                .toList();
    }

    private void stop(List<String> members) {
        toStop = members;
        steps.add(new Step(
                members.size() == 1
                        ? words.say("do.stop-one-draining", members.get(0))
                        : words.say("do.stop-draining", Warning.list(members.stream(), members.size()))));
    }

    /** With no previous state there is nothing to compare with, so the figures alone decide. */
    private Recommendation chooseForANewGroup() {
        reasons.add(words.say("why.new-group"));
        Optional<Prospect> first = cures.first()
                .filter(best -> !best.troubles().contains(Trouble.UNEVEN_LOAD)
                        && !best.troubles().contains(Trouble.BROKEN_RULE));
        Assignor ideal = situation.evidence.knowsLoad() ? Assignor.ALLOT_WEIGHTED : Assignor.ALLOT_STICKY;
        String strategy = first.map(best -> best.assignor().strategy)
                .orElse(situation.mayRecommend(ideal.strategy) ? ideal.strategy : presentStrategy());
        situation
                .result(strategy)
                .ifPresent(result -> reasons.add(
                        result.load() != null && situation.evidence.knowsLoad()
                                ? words.say(
                                        "why.new-peak",
                                        strategy,
                                        result.load().max(),
                                        result.load().lowerBound())
                                : words.say("why.new-counts", strategy, Gains.counts(result))));
        if (situation.platform.isStreams()
                || first.filter(best -> best.assignor() == situation.platform.assignor())
                        .isPresent()) {
            return finish("keep", null);
        } else if (first.isPresent()) {
            return switchTo(first.get().assignor());
        }
        steps.add(new Step(words.say("do.follow-plan", strategy) + " " + words.say("stuck-with.fleet")));
        return new Recommendation(
                "switch",
                words.say("headline.follow", strategy),
                strategy,
                null,
                null,
                null,
                null,
                reasons,
                steps,
                null);
    }

    private Recommendation switchTo(Assignor cure) {
        addSwitchSteps(cure);
        investigate(trouble -> Trouble.OF_THE_ASSIGNMENT.contains(trouble)
                ? !cures.anyMends(trouble)
                : trouble != Trouble.NEAR_RETENTION && trouble != Trouble.TOO_MANY_MEMBERS);
        return finish("switch", null);
    }

    private void addSwitchSteps(Assignor assignor) {
        AssignorSwitch change = new AssignorSwitch(situation, assignor, findings.troubles());
        target = assignor;
        kafkaConfig = change.kafkaConfig;
        reasons.addAll(change.costs);
        steps.addAll(change.steps);
    }

    private Recommendation finish(String action, @Nullable Integer members) {
        if (situation.platform.isStreams()) {
            reasons.add(words.say("why.streams"));
        }
        boolean byAssignor = target != null && situation.platform.kind() != Platform.Kind.OWN_WORKERS;
        return new Recommendation(
                action,
                headline(action, members),
                target != null ? target.strategy : presentStrategy(),
                byAssignor ? requireNonNull(target).label : null,
                members,
                toStop,
                startLike,
                reasons,
                steps,
                kafkaConfig);
    }

    private String headline(String action, @Nullable Integer members) {
        if (target == null) {
            return members == null ? words.say("headline." + action) : words.say("headline.scale", members);
        }
        if (situation.platform.kind() == Platform.Kind.OWN_WORKERS && members == null) {
            return words.say("headline.follow", target.strategy);
        }
        return members != null
                ? words.say("headline.switch-and-scale", target.label, members)
                : words.say(situation.now == null ? "headline.use" : "headline.switch", target.label);
    }

    /** The one that the group runs, or else the best fit. */
    private String presentStrategy() {
        Assignor running = situation.platform.assignor();
        if (situation.results.isEmpty()) {
            return requireNonNullElse(running, Assignor.COOPERATIVE_STICKY).strategy;
        }
        return running != null && situation.mayRecommend(running.strategy)
                ? running.strategy
                : Stream.concat(
                                cures.first().stream().map(best -> best.assignor().strategy),
                                situation.results.stream()
                                        .sorted(Comparator.comparingDouble(result ->
                                                result.metrics().balance().stdDev()))
                                        .map(AssignmentResponse::strategy))
                        .findFirst()
                        .orElseThrow();
    }
}
