package dev.allot.diagnose.advice;

import static dev.allot.core.group.Group.NOBODY;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.allot.api.contract.Assignor;
import dev.allot.core.IntList;
import dev.allot.core.Tally;
import dev.allot.core.engine.Engine;
import dev.allot.core.group.Group;
import dev.allot.core.group.Member;
import dev.allot.core.group.Options;
import dev.allot.core.group.Topics;
import dev.allot.core.report.Balance;
import dev.allot.core.report.HostBalance;
import dev.allot.core.report.Load;
import dev.allot.core.report.Metrics;
import dev.allot.core.strategy.StickyStrategy;
import dev.allot.diagnose.evidence.Evidence;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntToDoubleFunction;

/** What another assignment would do markedly better. These need no second reading. */
final class BalanceFindings {
    /** Loads are measured, and vary, so they must differ more than counts. */
    static final double MARKED_LOAD = 1.25;

    /** Where the load is known, uneven counts matter only if it could fall by this much. */
    private static final double SOME_LOAD = 1.1;

    private final Situation situation;
    private final Evidence evidence;
    private final Group group;
    private final Findings findings;

    private BalanceFindings(Situation situation, Findings findings) {
        this.situation = situation;
        this.findings = findings;
        evidence = situation.evidence;
        group = situation.group;
    }

    static void find(Situation situation, Findings findings) {
        if (situation.group.memberCount() == 0 || !situation.isWhole()) {
            return;
        }
        BalanceFindings balance = new BalanceFindings(situation, findings);
        // One burst says nothing about the load to come.
        boolean steady = situation.evidence.peerGroups().stream()
                .flatMap(peerGroup -> peerGroup.readers.stream())
                .noneMatch(reader -> reader.gotABurst()
                        && situation.evidence.exceeds(reader.records().arrived(), 0, 1));
        if (steady) {
            HeavyPartitions.findAboveFairShare(situation, findings);
        }
        // Kafka Streams balances tasks and their state, which partitions do not show.
        if (!situation.platform.isStreams()) {
            situation.best(Assignor.ALLOT_STICKY).ifPresent(even -> {
                balance.findIdleMembers();
                if (situation.now != null
                        && !findings.has(Trouble.UNREAD_PARTITIONS)
                        && !findings.causes().contains(Cause.AWAITS_OWNER)) {
                    balance.compare(situation.now, even, steady);
                }
            });
        }
    }

    private void findIdleMembers() {
        int idle = idleAtBest(situation);
        if (idle > 0) {
            int[] counts = situation.held.counts();
            findings.addOfMembers(
                    Cause.IDLE_MEMBERS,
                    situation
                            .members()
                            .filter(member -> situation.now != null
                                    && counts[member] == 0
                                    && !isMeantToIdle(group.members().get(member))),
                    group.memberCount(),
                    idle);
        }
    }

    static int idleAtBest(Situation situation) {
        return situation.best(Assignor.ALLOT_STICKY).orElseThrow().balance().idleMembers()
                - (int) situation.group.members().stream()
                        .filter(BalanceFindings::isMeantToIdle)
                        .count();
    }

    /** Of the members that hold nothing, as many as must be idle. Those that a rebalance would use come last. */
    static List<String> spare(Situation situation) {
        Group group = situation.group;
        int[] now = situation.held.counts();
        int[] atBest = new Engine(group.with(Options.NONE))
                .assign(StickyStrategy.cooperative())
                .counts();
        return situation
                .members()
                .filter(member ->
                        now[member] == 0 && !isMeantToIdle(group.members().get(member)))
                .boxed()
                .sorted(Comparator.comparingInt(member -> atBest[member]))
                .limit(idleAtBest(situation))
                .map(situation::id)
                .toList();
    }

    private static boolean isMeantToIdle(Member member) {
        return member.draining() || member.cap() == 0;
    }

    private void compare(Metrics now, Metrics even, boolean steady) {
        boolean countsMatter = !situation.isBalancedByLoad();
        boolean hostsMatter = true;
        Metrics lightest =
                evidence.knowsLoad() ? situation.best(Assignor.ALLOT_WEIGHTED).orElse(null) : null;
        if (lightest != null && lightest.load() != null && now.load() != null) {
            if (steady && !findings.has(Trouble.UNEVEN_LOAD)) {
                compareLoad(now.load().max(), lightest.load().max());
            }
            countsMatter &= now.load().max() >= SOME_LOAD * lightest.load().max();
            hostsMatter = hostLoad(now) >= SOME_LOAD * hostLoad(lightest);
        }
        if (countsMatter) {
            compareCounts(now.balance(), even.balance());
            compareTopics();
        }
        if (hostsMatter && now.hosts() != null) {
            compareHosts(now.hosts(), requireNonNull(even.hosts()));
        }
        if (now.locality() != null) {
            compareRacks(now, even);
        }
    }

    private static double hostLoad(Metrics metrics) {
        return metrics.hosts() == null ? 0 : requireNonNullElse(metrics.hosts().maxLoad(), 0.0);
    }

    private void compareLoad(double peak, double lowest) {
        if (evidence.exceeds(peak, lowest, MARKED_LOAD)) {
            double[] weights = Load.weights(group, situation.held);
            IntToDoubleFunction load =
                    member -> weights[member] / group.members().get(member).capacity();
            int busiest = situation
                    .members()
                    .boxed()
                    .max(Comparator.comparingDouble(load::applyAsDouble))
                    .orElseThrow();
            findings.addOfBusyMembers(
                    Cause.UNEVEN_LOAD,
                    situation.members().filter(member -> load.applyAsDouble(member) >= MARKED_LOAD * lowest),
                    evidence.partitions().toArray(),
                    situation.id(busiest),
                    weights[busiest],
                    lowest * group.members().get(busiest).capacity());
        }
    }

    private void compareCounts(Balance now, Balance best) {
        if (now.stdDev() > best.stdDev()
                && (now.max() >= Situation.MARKED * best.max() || 1.5 * now.min() < best.min())) {
            int[] counts = situation.held.counts();
            findings.addOfMembers(
                    Cause.UNEVEN_COUNTS,
                    situation
                            .members()
                            .filter(member ->
                                    now.max() > best.max() ? counts[member] > best.max() : counts[member] < best.min()),
                    new Words.Span(now.min(), now.max()),
                    new Words.Span(best.min(), best.max()));
        }
    }

    /**
     * Finds topics that are bunched on a few members. At least two fifths of all partitions must be beyond their
     * holder's even share of their topic, because a random assignment gives up to 37%.
     */
    private void compareTopics() {
        Topics topics = group.topics();
        Tally counts = new Tally(group.memberCount());
        IntList beyond = new IntList();
        for (int topic = 0; topic < topics.count(); topic++) {
            int share = (topics.size(topic) - 1) / Math.max(1, group.cohorts().subscriberCount(topic)) + 1;
            counts.reset();
            for (int partition = topics.first(topic); partition < topics.end(topic); partition++) {
                if (situation.held.memberOf(partition) != NOBODY
                        && counts.raise(situation.held.memberOf(partition)) > share) {
                    beyond.add(partition);
                }
            }
        }
        long all = evidence.partitions().count();
        if (topics.count() > 1
                && beyond.size() >= Math.max(3, 0.4 * all)
                && !group.cohorts().haveLimits()) {
            findings.addOfPartitions(Cause.UNEVEN_TOPICS, beyond.toArray(), beyond.size(), all);
        }
    }

    private void compareHosts(HostBalance now, HostBalance best) {
        // Where members are uneven, so are their hosts, and that is no second finding.
        if (now.max() >= Situation.MARKED * best.max()
                && now.max() > best.max() + 1
                && !findings.has(Trouble.UNEVEN_COUNTS)
                && isWorthMending(Trouble.UNEVEN_HOSTS)) {
            int[] counts = situation.held.counts();
            double[] totals = group.hosts().totals(member -> counts[member]);
            findings.addOfMembers(
                    Cause.UNEVEN_HOSTS,
                    situation.members().filter(member -> totals[group.hosts().of(member)] > best.max()),
                    new Words.Span(now.min(), now.max()),
                    new Words.Span(best.min(), best.max()));
        }
    }

    static boolean crossesMore(Metrics one, Metrics other) {
        return crossRack(one) - crossRack(other)
                >= Math.max(2, 0.1 * one.balance().partitions());
    }

    private static int crossRack(Metrics metrics) {
        return requireNonNull(metrics.locality()).crossRack();
    }

    private void compareRacks(Metrics now, Metrics best) {
        if (crossesMore(now, best) && isWorthMending(Trouble.CROSS_RACK)) {
            findings.addOfPartitions(
                    Cause.CROSS_RACK,
                    evidence.partitions()
                            .filter(partition ->
                                    group.racks().isCrossRack(partition, situation.held.memberOf(partition)))
                            .toArray(),
                    crossRack(now),
                    now.balance().partitions(),
                    crossRack(best));
        }
    }

    /**
     * A trouble is not reported if its cure would bring back a worse one, or the advice would go back and forth between
     * two assignors.
     */
    private boolean isWorthMending(Trouble trouble) {
        boolean tradeOff = new Cures(situation).isTradeOff(trouble);
        if (tradeOff) {
            findings.tradeOffs.add(trouble);
        }
        return !tradeOff;
    }
}
