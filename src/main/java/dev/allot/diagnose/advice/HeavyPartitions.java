package dev.allot.diagnose.advice;

import dev.allot.core.group.Group;
import dev.allot.core.group.Pools;
import dev.allot.core.group.Topics;
import dev.allot.diagnose.evidence.Evidence;
import dev.allot.diagnose.evidence.PeerGroup;
import java.util.Arrays;
import java.util.Comparator;
import java.util.stream.IntStream;

/**
 * A partition is heavy if it alone is more than a member should carry. That is what a member can read, where the
 * readings show it, and otherwise a multiple of a member's fair share.
 */
final class HeavyPartitions {
    private static final double FAIR_SHARES = 2;

    /**
     * In a large group some partition always has twice the fair share. So with two readings, which show who keeps up, a
     * heavy partition must also have this share of its pool's traffic.
     */
    private static final double LEAST_SHARE = 0.05;

    private HeavyPartitions() {}

    /** Heaviest first. An overloaded member's only partition is always too much for it. */
    static int[] tooMuchFor(PeerGroup peerGroup, double limit, Evidence evidence) {
        return peerGroup.overloaded.stream()
                .flatMap(reader -> Arrays.stream(reader.partitions())
                        .filter(partition -> reader.partitions().length == 1
                                || evidence.arrived(partition) >= Math.max(limit, reader.pace()) * reader.speed())
                        .boxed())
                .sorted(Comparator.comparingDouble(evidence::arrived).reversed())
                .mapToInt(partition -> partition)
                .toArray();
    }

    static void findAboveFairShare(Situation situation, Findings findings) {
        Group group = situation.group;
        Evidence evidence = situation.evidence;
        if (!group.topics().haveWeights()
                || !evidence.knowsLoad()
                || group.hasCapacities()
                || findings.has(Trouble.HEAVY_PARTITION)) {
            return;
        }
        // Applications in one group share only their own topics, so each pool of topics has its own fair load.
        double overall = evidence.partitions().mapToDouble(evidence::arrived).sum()
                / Math.min(group.memberCount(), evidence.partitions().count());
        Topics topics = group.topics();
        Pools pools = Pools.of(topics, group.cohorts());
        double[] shares = new double[topics.partitionCount()];
        for (int pool = 0; pool < pools.count(); pool++) {
            int[] partitions = Arrays.stream(pools.topics(pool))
                    .flatMap(topic -> IntStream.range(topics.first(topic), topics.end(topic)))
                    .toArray();
            int readers = Math.min(pools.subscriberCount(pool), partitions.length);
            double fair = Math.max(overall, evidence.recordsOf(partitions).arrived() / readers);
            // With two members no partition can have twice the fair load, so three quarters of all counts too.
            double ratio =
                    readers == 2 ? 1.5 : Math.max(FAIR_SHARES, evidence.hasTwoReadings() ? LEAST_SHARE * readers : 0);
            for (int partition : partitions) {
                if (readers > 1 && evidence.exceeds(evidence.arrived(partition), fair, ratio)) {
                    shares[partition] = evidence.arrived(partition) / fair;
                }
            }
        }
        int[] heavy =
                evidence.partitions().filter(partition -> shares[partition] > 0).toArray();
        Arrays.stream(heavy)
                .boxed()
                .max(Comparator.comparingDouble(evidence::arrived))
                .ifPresent(heaviest -> findings.addOfPartitions(
                        Cause.ABOVE_FAIR_SHARE,
                        heavy,
                        situation.name(heaviest),
                        evidence.arrived(heaviest),
                        shares[heaviest],
                        heavy.length - 1));
    }
}
