package dev.allot.plugin.assess;

import dev.allot.plugin.assess.Assessment.Obstacle;
import dev.allot.plugin.assess.Backlog.Overload;
import dev.allot.plugin.config.ConsumerSettings;
import dev.allot.plugin.config.Log;
import dev.allot.plugin.config.Settings;
import dev.allot.plugin.meter.Workload;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether a member should ask for a rebalance. It should only if all of this holds:
 *
 * <ol>
 *   <li>It has been falling behind for over a window ({@link Backlog}).
 *   <li>It has a partition to give whose loss would relieve it.
 *   <li>Another member is well ahead of it ({@link Peers}).
 *   <li>No other member has batches so long that the rebalance could expel it.
 * </ol>
 *
 * The next step under {@code allot.max.moves} needs only the last. Each point costs the brokers more to check than the
 * one before, so a member that has time to spare asks them nothing. Calls may block, and must not overlap.
 */
public final class Assessor {
    private static final double WINDOWS_BEHIND = 1.2;

    private final Settings settings;
    private final ConsumerSettings consumer;
    private final GroupReader reader;
    private Backlog backlog = new Backlog();
    private @Nullable Peers peers;

    public Assessor(Settings settings, ConsumerSettings consumer, GroupReader reader) {
        this.settings = settings;
        this.consumer = consumer;
        this.reader = reader;
    }

    /**
     * Adds the latest reading to the evidence, and judges it.
     *
     * @param continuous whether the member has had neither a rebalance nor time to spare since the last call. If it
     *     has, the evidence so far is dropped.
     */
    public Assessment assess(MemberState member, boolean continuous) {
        boolean saturated = member.byLoad() && member.workload().isSaturated();
        if (!saturated || !continuous) {
            backlog = new Backlog();
        }
        if (peers == null || !continuous) {
            peers = new Peers(member, consumer, settings.window());
        }
        try {
            return assess(member, saturated, peers);
        } catch (Exception e) {
            return Assessment.NOTHING.heldBack(
                    Obstacle.UNREADABLE, "It could not read its group's offsets: %s.".formatted(Log.kinds(e)));
        }
    }

    private Assessment assess(MemberState member, boolean saturated, Peers others) throws Exception {
        double[] costs = costs(member);
        if (saturated) {
            Map<TopicPartition, Long> ends = reader.ends(member.held());
            backlog.add(
                    member.nanos(),
                    member.held().stream()
                            .map(ends::get)
                            .mapToDouble(end -> end == null ? Double.NaN : end)
                            .toArray(),
                    member.offsetsRead());
        }
        List<Overload> overloads = backlog.overloads(
                (long) (WINDOWS_BEHIND * settings.window().toNanos()),
                costs,
                member.workload().noise());
        boolean inDoubt = !overloads.isEmpty() || (saturated && backlog.mayBeGrowing(costs));
        if ((inDoubt || member.stepDue()) && others.isSurveyDue(member.nanos())) {
            others.add(member.nanos(), reader.survey());
        }
        if (member.stepDue()) {
            return ifSafe(new Assessment(Ask.because(Ask.AskReason.NEXT_STEP), 0, null, ""), member, others);
        }
        if (overloads.isEmpty()) {
            return Assessment.NOTHING;
        }
        Overload latest = overloads.get(0);
        Assessment wanted = new Assessment(
                new Ask(Ask.AskReason.FALLING_BEHIND, Duration.ofNanos(latest.to() - latest.from())),
                latest.need(),
                null,
                "");
        if (!hasSomethingToGive(member, latest)) {
            return wanted.heldBack(
                    Obstacle.NOTHING_TO_GIVE,
                    "Nearly all of its load is in one partition, which would be as heavy anywhere else.");
        }
        if (others.areKnownAt(member.nanos()) && overloads.stream().noneMatch(others::haveRoomFor)) {
            return wanted.heldBack(Obstacle.NO_ROOM, "No other member is known to have room.");
        }
        return ifSafe(wanted, member, others);
    }

    private Assessment ifSafe(Assessment wanted, MemberState member, Peers others) {
        BatchLimits limits = new BatchLimits(consumer.session());
        if (!others.areKnownAt(member.nanos())) {
            return wanted.heldBack(Obstacle.UNDECIDED, "");
        }
        if (others.showTheirProgress()) {
            return others.ifSafe(wanted, limits);
        }
        List<Workload.TimedBatch> own = member.workload().batchesOver(limits.unsafe());
        return own.isEmpty()
                ? wanted
                : wanted.heldBack(
                        Obstacle.UNSAFE,
                        "A rebalance could expel members whose batches are as long as its own. "
                                + limits.advice(own.get(0).secondsPerRecord()));
    }

    /**
     * The cost of each partition held. One that the application has paused costs nothing, and one of unknown cost gets
     * the others' mean.
     */
    private static double[] costs(MemberState member) {
        double[] known = member.workload().costs(member.held());
        double usual = Arrays.stream(known).filter(cost -> cost > 0).average().orElse(1);
        double[] costs = new double[member.held().size()];
        Arrays.setAll(
                costs,
                at -> member.setAside().contains(member.held().get(at))
                        ? 0
                        : at < known.length && known[at] > 0 ? known[at] : usual);
        return costs;
    }

    /**
     * Whether the load is more than its heaviest partition, counting joined partitions as one. If it is not, a move
     * would only pass the overload on to another member.
     */
    private boolean hasSomethingToGive(MemberState member, Overload overload) {
        Map<TopicPartition, Double> bundles = new HashMap<>();
        for (int at = 0; at < member.held().size(); at++) {
            bundles.merge(settings.joins().bundleOf(member.held().get(at)), overload.arrived()[at], Double::sum);
        }
        double heaviest = bundles.values().stream().max(Double::compare).orElse(0.0);
        double total = Arrays.stream(overload.arrived()).sum();
        return total > heaviest * (1 + settings.tolerance());
    }
}
