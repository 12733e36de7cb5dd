package dev.allot.diagnose.advice;

import static java.util.Objects.requireNonNull;

import dev.allot.api.contract.Assignor;
import dev.allot.core.engine.Engine;
import dev.allot.core.group.Group;
import dev.allot.core.group.Member;
import dev.allot.core.group.Options;
import dev.allot.core.report.Balance;
import dev.allot.core.report.HostBalance;
import dev.allot.core.report.Load;
import dev.allot.core.report.Metrics;
import dev.allot.core.strategy.StickyStrategy;
import dev.allot.diagnose.evidence.Evidence;
import dev.allot.diagnose.evidence.PeerGroup;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntToDoubleFunction;

/** Words the group's {@link Imbalance}. These findings need no second reading. */
final class BalanceFindings {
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
        double peak = now.load() == null ? 0 : now.load().max();
        Set<Trouble> troubles = new Imbalance(situation)
                .troubles(new Situation.Preview(situation.held, now), peak, situation.isBalancedByLoad());
        if (!steady || findings.has(Trouble.UNEVEN_LOAD)) {
            troubles.remove(Trouble.UNEVEN_LOAD);
        }
        if (findings.troubles().stream().noneMatch(Trouble.OF_THE_ASSIGNMENT::contains)
                && !troubles.isEmpty()
                && isAsGoodAsItGets(troubles)) {
            findings.tradeOffs.addAll(troubles);
            return;
        }
        for (Trouble trouble : troubles) {
            switch (trouble) {
                case UNEVEN_LOAD -> addLoad(situation.lowestPeak());
                case UNEVEN_COUNTS -> addCounts(now.balance(), even.balance());
                case UNEVEN_TOPICS -> {
                    int[] bunched = new Imbalance(situation).bunched(situation.held);
                    findings.addOfPartitions(
                            Cause.UNEVEN_TOPICS,
                            bunched,
                            bunched.length,
                            evidence.partitions().count());
                }
                case UNEVEN_HOSTS -> addHosts(requireNonNull(now.hosts()), requireNonNull(even.hosts()));
                default ->
                    findings.addOfPartitions(
                            Cause.CROSS_RACK,
                            evidence.partitions()
                                    .filter(partition ->
                                            group.racks().isCrossRack(partition, situation.held.memberOf(partition)))
                                    .toArray(),
                            Imbalance.crossRack(now),
                            now.balance().partitions(),
                            Imbalance.crossRack(even));
            }
        }
    }

    /** Whether these are the price of an assignor that is there to keep a worse trouble away, and no switch does better. */
    private boolean isAsGoodAsItGets(Set<Trouble> troubles) {
        Assignor running = situation.platform.assignor();
        Set<Trouble> bearable = EnumSet.of(Trouble.UNEVEN_HOSTS, Trouble.CROSS_RACK);
        if (running == Assignor.ROUND_ROBIN
                && evidence.hasTwoReadings()
                && evidence.peerGroups().stream().noneMatch(PeerGroup::losesGround)) {
            bearable.add(Trouble.UNEVEN_LOAD);
        }
        boolean isChosen = situation.isBalancedByLoad()
                || running == Assignor.ROUND_ROBIN
                || (running != null && running.isOurs());
        return isChosen
                && bearable.containsAll(troubles)
                && situation.cures.choose(troubles).isEmpty();
    }

    private void addLoad(double lowest) {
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
                situation.members().filter(member -> load.applyAsDouble(member) >= Imbalance.MARKED_LOAD * lowest),
                evidence.partitions().toArray(),
                situation.id(busiest),
                weights[busiest],
                lowest * group.members().get(busiest).capacity());
    }

    private void addCounts(Balance now, Balance best) {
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

    private void addHosts(HostBalance now, HostBalance best) {
        int[] counts = situation.held.counts();
        double[] totals = group.hosts().totals(member -> counts[member]);
        findings.addOfMembers(
                Cause.UNEVEN_HOSTS,
                situation.members().filter(member -> totals[group.hosts().of(member)] > best.max()),
                new Words.Span(now.min(), now.max()),
                new Words.Span(best.min(), best.max()));
    }
}
