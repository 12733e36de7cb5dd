package dev.allot.advice;

import static java.util.Objects.requireNonNull;

import dev.allot.core.group.Subscription;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The findings that two readings give: who falls behind, and why. A member that is behind reads as fast as it can, so
 * what it consumed is its capacity. One that keeps up has at least the capacity for what arrived.
 */
final class Trend {
    /** A member that reads less than arrives by this share is behind, if its lag is over half of what arrived. */
    private static final double LEAST_SHORTFALL = 0.05;
    /** With less lag it takes this share. Commits every 5 seconds can hide that much between readings 15 or more apart. */
    private static final double CLEAR_SHORTFALL = 0.25;
    /** A member that is behind and reads under this share of what others do is slow, whatever its traffic. */
    private static final double SLOW = 0.6;
    /** On traffic that others keep up with, this share is enough. */
    private static final double SLOWER = 0.85;

    private static final double SAME_TRAFFIC = 1.1;
    /** Scaling aims at this share of what a member can read, which leaves room to catch up. */
    private static final double HEADROOM = 0.8;

    /** One member's sums. Partitions that stand still are left out. */
    private record Reader(int member, double arrived, double consumed, double lag) {
        double shortfall() {
            return arrived - consumed;
        }

        double keptUpWith() {
            return Math.min(arrived, consumed);
        }
    }

    /** How many more members like the given one would just keep up, and how many would have room to catch up. */
    record Shortage(int like, int least, int comfortable) {}

    private final Situation situation;
    private final Findings findings;
    private final Standstills standstills;
    private final List<Shortage> shortages = new ArrayList<>();

    private Trend(Situation situation, Findings findings) {
        this.situation = situation;
        this.findings = findings;
        standstills = new Standstills(situation, findings);
    }

    /** Returns a shortage for each subscription that more members would help. */
    static List<Shortage> diagnose(Situation situation, Findings findings) {
        Trend trend = new Trend(situation, findings);
        trend.standstills.find();
        // Members that read other topics do other work, so only those with one subscription are compared.
        situation
                .members()
                .boxed()
                .collect(Collectors.groupingBy(
                        member -> situation.group.members().get(member).subscription(),
                        LinkedHashMap::new,
                        Collectors.toList()))
                .forEach((subscription, peers) -> trend.compare(
                        subscription, peers.stream().map(trend::sums).toList()));
        return trend.shortages;
    }

    private Reader sums(int member) {
        int[] partitions = standstills.moving(member).toArray();
        double capacity = situation.group.members().get(member).capacity();
        return new Reader(
                member,
                Situation.sum(partitions, situation::weight) / capacity,
                Situation.sum(partitions, partition -> situation.consumed[partition]) / capacity,
                Situation.sum(partitions, situation::lag) / capacity);
    }

    /** Its lag must be more than may have come since its last commit. */
    private boolean isBehind(Reader reader) {
        return Math.min(reader.lag, reader.shortfall()) >= Situation.HANDFUL
                && reader.lag > CLEAR_SHORTFALL * reader.arrived + 3 * situation.deviation(reader.arrived)
                && reader.shortfall()
                        > reader.arrived * (reader.lag > reader.arrived / 2 ? LEAST_SHORTFALL : CLEAR_SHORTFALL);
    }

    private void compare(Subscription subscription, List<Reader> peers) {
        List<Reader> behind = peers.stream().filter(this::isBehind).toList();
        if (behind.isEmpty()) {
            return;
        }
        double[] kept = peers.stream()
                .filter(peer -> !isBehind(peer))
                .mapToDouble(Reader::keptUpWith)
                .sorted()
                .toArray();
        // In a large group the very best is a faster machine, or luck.
        double keptUpWith = kept.length == 0 ? 0 : kept[kept.length * 9 / 10];
        double[] arrivals = peers.stream().mapToDouble(Reader::arrived).sorted().toArray();
        boolean few = kept.length > 0 && behind.size() <= Math.max(1, peers.size() / 10);
        double typical = few ? arrivals[(arrivals.length - 1) / 2] : 0;
        double mostRead = readByMost(peers);
        double usual = Math.max(keptUpWith, median(behind, Reader::consumed));
        Map<Boolean, List<Reader>> isSlow = behind.stream()
                .collect(Collectors.partitioningBy(peer -> peer.consumed < SLOW * usual
                        || peer.consumed < SLOWER * mostRead
                        || (peer.consumed < SLOWER * keptUpWith && peer.arrived <= SAME_TRAFFIC * keptUpWith)
                        || (peer.lag > peer.arrived && peer.arrived <= SAME_TRAFFIC * typical)));
        reportSlow(requireNonNull(isSlow.get(true)), usual);
        List<Reader> overloaded = requireNonNull(isSlow.get(false));
        if (!overloaded.isEmpty()) {
            explainOverload(subscription, peers, overloaded, mostRead);
        }
    }

    /** The median of those that read about all that came, if they are the majority. Otherwise 0. */
    private double readByMost(List<Reader> peers) {
        List<Reader> keepers = peers.stream()
                .filter(peer -> !isBehind(peer) && peer.shortfall() <= 2 * LEAST_SHORTFALL * peer.arrived)
                .toList();
        return 2 * keepers.size() > peers.size() ? median(keepers, Reader::keptUpWith) : 0;
    }

    private void reportSlow(List<Reader> slow, double usual) {
        slow.stream()
                .min(Comparator.comparingDouble(Reader::consumed))
                .ifPresent(slowest -> findings.addOfMembers(
                        Trouble.SLOW_MEMBER,
                        "%s read %s of the %s records that came to it, while others read %s. It is slower than they are, its records cost more, or it was away for a while.%s"
                                .formatted(
                                        situation.id(slowest.member),
                                        Words.figure(slowest.consumed),
                                        Words.figure(slowest.arrived),
                                        Words.figure(usual),
                                        Words.others(slow.size(), "member")),
                        slow.stream().mapToInt(Reader::member)));
    }

    private void explainOverload(
            Subscription subscription, List<Reader> peers, List<Reader> overloaded, double mostRead) {
        double capacity = Math.max(mostRead, median(overloaded, Reader::consumed));
        int[] heavy = overloaded.stream()
                .flatMapToInt(peer -> standstills
                        .moving(peer.member)
                        .filter(partition -> situation.weight(partition)
                                > (1 + LEAST_SHORTFALL)
                                        * Math.max(capacity, peer.consumed)
                                        * situation
                                                .group
                                                .members()
                                                .get(peer.member)
                                                .capacity()))
                .toArray();
        // Where most partitions are too much for a member, no key is to blame: there are too few partitions.
        boolean most = heavy.length > 1
                && 2L * heavy.length
                        > peers.stream()
                                .mapToLong(
                                        peer -> standstills.moving(peer.member).count())
                                .sum();
        Arrays.stream(heavy)
                .filter(partition -> !most)
                .boxed()
                .max(Comparator.comparingDouble(situation::weight))
                .ifPresent(heaviest -> findings.addOfPartitions(
                        Trouble.HEAVY_PARTITION,
                        "%s alone got %s records, and a member can read about %s in that time.%s"
                                .formatted(
                                        situation.name(heaviest),
                                        Words.figure(situation.weight(heaviest)),
                                        Words.figure(capacity),
                                        Words.others(heavy.length, "partition")),
                        heavy));

        Scaling scaling = new Scaling(situation, subscription);
        Reader worst = Collections.max(overloaded, Comparator.comparingDouble(Reader::shortfall));
        IntStream members = overloaded.stream().mapToInt(Reader::member);
        // The pace of those behind is nobody else's limit once most read more.
        boolean limitIsKnown = mostRead < capacity;
        int missing = limitIsKnown ? scaling.membersFor(capacity) - peers.size() : 0;
        if (missing > 0 || (heavy.length > 1 && 2 * heavy.length > peers.size())) {
            findings.addOfMembers(
                    Trouble.FALLING_BEHIND,
                    "%s records arrived and %s were read. A member can read about %s in that time, and no assignment to %s fits that."
                            .formatted(
                                    Words.figure(peers.stream()
                                            .mapToDouble(Reader::arrived)
                                            .sum()),
                                    Words.figure(peers.stream()
                                            .mapToDouble(Reader::consumed)
                                            .sum()),
                                    Words.figure(capacity),
                                    Words.plural(peers.size(), "member")),
                    members);
            if (missing > 0 && !most) {
                shortages.add(
                        new Shortage(worst.member, missing, scaling.membersFor(HEADROOM * capacity) - peers.size()));
            }
        } else if (overloaded.stream().anyMatch(peer -> canBeRelieved(peer, heavy))) {
            findings.addOfBusyMembers(
                    Trouble.UNEVEN_LOAD,
                    "%s got %s records and could read only %s, while %s.%s"
                            .formatted(
                                    situation.id(worst.member),
                                    Words.figure(worst.arrived),
                                    Words.figure(worst.consumed),
                                    limitIsKnown ? "the group as a whole has room" : "most members keep up",
                                    Words.others(overloaded.size(), "member")),
                    members);
        }
    }

    private boolean canBeRelieved(Reader peer, int[] heavy) {
        return standstills.moving(peer.member).count() > 1
                && Arrays.stream(heavy).noneMatch(partition -> situation.held.memberOf(partition) == peer.member);
    }

    private static double median(List<Reader> readers, ToDoubleFunction<Reader> figure) {
        return readers.stream().mapToDouble(figure).sorted().toArray()[readers.size() / 2];
    }
}
