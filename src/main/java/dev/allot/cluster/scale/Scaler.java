package dev.allot.cluster.scale;

import static java.util.Objects.requireNonNull;

import dev.allot.cluster.kafka.Snapshot;
import dev.allot.cluster.timeline.Timeline;
import dev.allot.diagnose.advice.Words;
import dev.allot.diagnose.evidence.Evidence;
import dev.allot.diagnose.evidence.PeerGroup;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * How many replicas one group needs. The count rises as soon as the busiest member is over its limit, and falls only to
 * what would have been enough throughout the last few windows. The watch feeds it, and any thread may ask.
 */
public final class Scaler {
    /** Each policy's last change is remembered, for so many policies. */
    private static final int MOST_POLICIES = 8;

    private record Change(Replicas to, int direction, long at) {}

    private final long window;
    private final Capacity capacity;
    private final PresentCount present;
    private final Map<ScalePolicy, Change> changes = new LinkedHashMap<>();

    private long now;
    private @Nullable Demand demand;
    private long askedAt = Long.MIN_VALUE / 2;
    private long troubledAt;
    private long inUseAt;
    private boolean hasSeveralPeerGroups;

    /** The watch's window, in milliseconds. */
    public Scaler(long window) {
        this.window = window;
        capacity = new Capacity(window);
        present = new PresentCount(window);
    }

    public synchronized void see(Timeline last, Evidence evidence) {
        now = last.now();
        inUseAt = now;
        present.see(
                last.shape(),
                now,
                direction ->
                        changes.values().stream().anyMatch(change -> change.direction == direction && isRecent(change)),
                now - askedAt < window);
        if (present.shape == null || last.shape().partitions().isEmpty()) {
            return;
        }
        BitSet workedOff = new BitSet();
        if (evidence.seconds != null
                && !evidence.peerGroups().isEmpty()
                && !last.shape().members().isEmpty()) {
            hasSeveralPeerGroups = evidence.peerGroups().size() > 1;
            PeerGroup peerGroup = evidence.peerGroups().get(0);
            capacity.learn(peerGroup, requireNonNull(evidence.seconds), now);
            troubledAt = peerGroup.losesGround() ? now : troubledAt;
            peerGroup.saturated().stream()
                    .filter(reader -> !peerGroup.slow.contains(reader))
                    .flatMapToInt(reader -> Arrays.stream(reader.partitions()))
                    .forEach(workedOff::set);
        }
        if (demand == null || !demand.partitions.equals(last.shape().partitions())) {
            demand = new Demand(last.shape().partitions(), window);
        }
        // Only members that work as fast as they can have a backlog that more members would share.
        if (!demand.see(last, partition -> !workedOff.get(partition))) {
            demand = null;
        }
    }

    /** The group has no members and no traffic. */
    public synchronized void rest(Timeline last) {
        now = last.now();
        inUseAt = last.recordsWait() ? now : inUseAt;
        demand = null;
        changes.clear();
    }

    /** For the metrics, which no autoscaler is taken to follow. Null if the group has never been seen with members. */
    public synchronized @Nullable Integer membersNeeded() {
        return present.shape == null
                ? null
                : wanted(present.shape, present.replicas(ScalePolicy.DEFAULT), ScalePolicy.DEFAULT)
                        .members();
    }

    /** Whether an autoscaler has asked lately. */
    public synchronized boolean isFollowed() {
        return now - askedAt < Demand.WINDOWS * window;
    }

    public synchronized Replicas replicas(ScalePolicy policy) {
        askedAt = now;
        if (now - inUseAt > window) {
            return answer(0, policy, "The group has no members, and nothing waits for it.");
        }
        if (present.shape == null) {
            return answer(
                    1,
                    policy,
                    "The group has had no members since the watch began, so its size is not known. One replica can show what it needs.");
        }
        int count = present.replicas(policy);
        Replicas wanted = wanted(present.shape, count, policy);
        Change last = changes.get(policy);
        if (last != null && stands(last, wanted.replicas(), policy)) {
            return wanted.replicas() == last.to.replicas() ? wanted : last.to;
        }
        changes.remove(policy);
        if (wanted.replicas() != count) {
            changes.put(policy, new Change(wanted, Integer.signum(wanted.replicas() - count), now));
        }
        if (changes.size() > MOST_POLICIES) {
            changes.remove(changes.keySet().iterator().next());
        }
        return wanted;
    }

    private boolean isRecent(Change change) {
        return now - change.at < Demand.WINDOWS * window && present.resizedAt <= change.at;
    }

    /**
     * A change stands until the group has made it, or for some windows, unless it turns out too small for the traffic.
     */
    private boolean stands(Change change, int wanted, ScalePolicy policy) {
        Snapshot.Shape shape = requireNonNull(present.shape);
        int to = change.to.replicas();
        return isRecent(change)
                && (wanted <= to
                        || (change.direction < 0
                                && demand != null
                                && demand.partitions.equals(shape.partitions())
                                && new ReplicaLoads(shape, demand.now, new BitSet(), policy, capacity.rate())
                                                .worstUse(to)
                                        <= policy.mostUtilization()));
    }

    private Replicas wanted(Snapshot.Shape shape, int count, ScalePolicy policy) {
        double rate = capacity.rate();
        if (hasSeveralPeerGroups) {
            return answer(
                    count,
                    policy,
                    "The members read different topics, so no one number suits them. This is the present count.");
        }
        if (demand == null) {
            return answer(count, policy, "It is not known how many records arrive. This is the present count.");
        }
        if (rate == 0 || !demand.partitions.equals(shape.partitions())) {
            return answer(count, policy, "It is not known yet what a member can read. This is the present count.");
        }
        Demand.Work highest = demand.highest();
        BitSet heavy = heavy(highest, demand.latest, policy);
        ReplicaLoads loads = new ReplicaLoads(shape, demand.now, heavy, policy, rate);
        String figures = "%s records a second arrive, and a member can read %s %s."
                .formatted(
                        Words.figure(Arrays.stream(demand.now.rates()).sum()),
                        capacity.isMeasured() ? "about" : "at least",
                        Words.figure(rate));
        if (capacity.isMeasured() && loads.presentUse() > policy.mostUtilization()) {
            return rise(loads, count, policy, figures);
        }
        if (!heavy.isEmpty()) {
            return answer(
                    count,
                    policy,
                    "%s %s alone is about as much or more, which no number of members changes."
                            .formatted(figures, shape.partitions().get(heavy.nextSetBit(0))));
        }
        if (now - troubledAt < window / 5) {
            return answer(
                    count,
                    policy,
                    figures + " The group's lag grows, but more members are not known to help. See its findings.");
        }
        ReplicaLoads past = new ReplicaLoads(shape, highest, heavy, policy, rate);
        int fewer = Math.max(past.replicasNeeded(), past.asGoodAs((count + 1) / 2));
        boolean mayFall =
                demand.hasAllItsWindows() && now - Math.max(present.resizedAt, troubledAt) >= Demand.WINDOWS * window;
        return mayFall && fewer < count
                ? answer(
                        fewer,
                        policy,
                        "%s Even at the recent peak, the busiest of %s would need at most %s of its time."
                                .formatted(figures, members(fewer, policy), percent(past.worstUse(fewer))))
                : answer(
                        count,
                        policy,
                        figures
                                + (fewer < count
                                        ? " Fewer may do, once that has lasted."
                                        : " The present count stays."));
    }

    /**
     * The partitions that are each too much for one member. If most are, none is singled out, and each needs a member
     * of its own.
     */
    private BitSet heavy(Demand.Work highest, double[] latestRates, ScalePolicy policy) {
        BitSet heavy = new BitSet();
        IntStream.range(0, latestRates.length)
                .filter(at -> capacity.isMeasured()
                        && Math.max(highest.rates()[at], latestRates[at]) > policy.mostUtilization() * capacity.rate())
                .forEach(heavy::set);
        return 2 * heavy.cardinality() > latestRates.length ? new BitSet() : heavy;
    }

    /** It at most doubles, so that the next measurement can show whether that helped. */
    private Replicas rise(ReplicaLoads loads, int count, ScalePolicy policy, String figures) {
        String now = "%s With any backlog, the busiest needs %s of its time."
                .formatted(figures, percent(loads.presentUse()));
        if (capacity.isShared()) {
            return answer(
                    count,
                    policy,
                    now + " More members read no more in all, so the limit is something that they share.");
        }
        int more = Math.min(loads.replicasNeeded(), loads.asGoodAs(2 * count));
        return more > count && loads.worstUse(more) < loads.worstUse(count)
                ? answer(
                        more,
                        policy,
                        "%s With %s that is at most %s."
                                .formatted(now, members(more, policy), percent(loads.worstUse(more))))
                : answer(count, policy, now + " More members would not lower that.");
    }

    private static Replicas answer(int replicas, ScalePolicy policy, String reason) {
        return new Replicas(replicas, replicas * policy.membersPerReplica(), reason);
    }

    private static String members(int replicas, ScalePolicy policy) {
        return Words.plural((long) replicas * policy.membersPerReplica(), "member");
    }

    private static String percent(double share) {
        return Math.round(100 * share) + "%";
    }
}
