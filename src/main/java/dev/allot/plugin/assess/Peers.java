package dev.allot.plugin.assess;

import dev.allot.plugin.assess.Assessment.Obstacle;
import dev.allot.plugin.assess.Backlog.Overload;
import dev.allot.plugin.assess.GroupReader.GroupSnapshot;
import dev.allot.plugin.config.ConsumerSettings;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import org.apache.kafka.common.TopicPartition;

/** The rest of the group in one generation: whether somebody has room, and whether all could bear a rebalance. */
final class Peers {
    /**
     * Even if every member of a large group surveys it, the brokers are asked for no more offsets a second than this.
     */
    private static final double MOST_OFFSETS_A_SECOND = 20_000;

    /** An offset, and when it was first seen. */
    private record Commit(long offset, long nanos) {}

    private final MemberState self;
    private final ConsumerSettings consumer;
    private final long windowNanos;
    private final Map<String, Peer> peers = new TreeMap<>();

    /**
     * The peers that could take one of this member's partitions. A survey shows no subscriptions, so these are the ones
     * that hold a partition of its topics, or nothing at all.
     */
    private final Set<String> takers = new HashSet<>();

    private final Map<TopicPartition, Long> firstEnds = new HashMap<>();
    private final Map<TopicPartition, Long> ends = new HashMap<>();
    private final Map<TopicPartition, Commit> lastCommits = new HashMap<>();
    private boolean stable;
    private boolean commits;
    private long lastSurvey;
    private long nextSurvey;

    Peers(MemberState self, ConsumerSettings consumer, Duration window) {
        this.self = self;
        this.consumer = consumer;
        windowNanos = window.toNanos();
        nextSurvey = self.nanos();
    }

    boolean isSurveyDue(long now) {
        return now - nextSurvey >= 0;
    }

    void add(long now, GroupSnapshot survey) {
        lastSurvey = now;
        nextSurvey =
                now + (long) (1e9 * survey.holdings().size() * survey.ends().size() / MOST_OFFSETS_A_SECOND);
        stable = survey.holdings().containsKey(self.memberId());
        commits = survey.ends().keySet().stream().anyMatch(survey.committed()::containsKey);
        ends.putAll(survey.ends());
        survey.ends().forEach(firstEnds::putIfAbsent);
        survey.committed()
                .forEach((partition, offset) -> lastCommits.merge(
                        partition, new Commit(offset, now), (old, seen) -> old.offset == seen.offset ? old : seen));
        if (!stable) {
            return;
        }
        // A static member that restarts gets a new id, with no rebalance (KIP-345).
        peers.keySet().retainAll(survey.holdings().keySet());
        long horizon = now - 4 * Math.max(windowNanos, consumer.session().toNanos());
        survey.holdings().forEach((id, held) -> {
            if (!id.equals(self.memberId())) {
                Peer peer = peers.computeIfAbsent(id, key -> new Peer());
                peer.see(now, arrived(held), waiting(held, survey), horizon);
                peer.setParked(waiting(parked(held, now), survey));
                if (held.isEmpty() || held.stream().map(TopicPartition::topic).anyMatch(self.topics()::contains)) {
                    takers.add(id);
                }
            }
        });
    }

    /**
     * The partitions that a peer seems to have paused: their commits have stood still for a session, though it has just
     * committed another partition.
     */
    private Set<TopicPartition> parked(Set<TopicPartition> held, long now) {
        ToLongFunction<TopicPartition> stillFor =
                partition -> now - lastCommits.getOrDefault(partition, new Commit(0, now)).nanos;
        long session = consumer.session().toNanos();
        return held.stream()
                        .filter(lastCommits::containsKey)
                        .noneMatch(partition -> stillFor.applyAsLong(partition) < session / 5)
                ? Set.of()
                : held.stream()
                        .filter(partition -> stillFor.applyAsLong(partition) > session)
                        .collect(Collectors.toSet());
    }

    private double arrived(Set<TopicPartition> held) {
        return (double) held.stream()
                .mapToLong(partition -> ends.getOrDefault(partition, 0L) - firstEnds.getOrDefault(partition, 0L))
                .sum();
    }

    /** The last offset of a transactional log is a marker (KIP-98), which no commit need cover. */
    private double waiting(Set<TopicPartition> held, GroupSnapshot survey) {
        return (double) held.stream()
                .filter(ends::containsKey)
                .mapToLong(partition -> ends.getOrDefault(partition, 0L)
                        - survey.committed().getOrDefault(partition, firstEnds.getOrDefault(partition, 0L)))
                .map(lag -> Math.max(0, lag - 1))
                .sum();
    }

    /** Whether a survey at this time found the group at rest. Nothing is decided on an older one. */
    boolean areKnownAt(long now) {
        return stable && lastSurvey == now;
    }

    /** A group that keeps its offsets elsewhere shows nothing of its members. */
    boolean showTheirProgress() {
        return commits;
    }

    boolean haveRoomFor(Overload overload) {
        long since = Math.max(overload.from(), overload.to() - windowNanos);
        return peers.entrySet().stream()
                .filter(peer -> takers.contains(peer.getKey()))
                .anyMatch(peer -> !commits || peer.getValue().wasWellAheadOf(overload::delayAt, since));
    }

    /** Holds the ask back if it could get one of them expelled. They need not be wrapped, so they may have no guard. */
    Assessment ifSafe(Assessment wanted, BatchLimits limits) {
        int fullBatch = consumer.maxPollRecords();
        for (Map.Entry<String, Peer> entry : peers.entrySet()) {
            Peer peer = entry.getValue();
            boolean still = peer.secondsStill() > limits.unsafe();
            boolean slow = peer.batchSeconds(fullBatch) > limits.unsafe();
            if (!still && !slow) {
                continue;
            }
            if (!still && peer.seconds() < 2 * limits.unsafe()) {
                return wanted.heldBack(Obstacle.UNDECIDED, "");
            }
            return wanted.heldBack(
                    Obstacle.UNSAFE,
                    slow && peer.pace(fullBatch) > 0
                            ? "%s is busy with long batches, and a rebalance could get it expelled. %s"
                                    .formatted(entry.getKey(), limits.advice(1 / peer.pace(fullBatch)))
                            : "%s has committed little or nothing lately, though records wait. It is stuck or in a long batch, and a rebalance would wait for it."
                                    .formatted(entry.getKey()));
        }
        return wanted;
    }
}
