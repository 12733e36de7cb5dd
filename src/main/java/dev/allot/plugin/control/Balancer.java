package dev.allot.plugin.control;

import static dev.allot.plugin.config.Log.LOGGER;

import dev.allot.plugin.assess.Ask;
import dev.allot.plugin.assess.BatchLimits;
import dev.allot.plugin.assess.MemberState;
import dev.allot.plugin.config.ConsumerSettings;
import dev.allot.plugin.config.Settings;
import dev.allot.plugin.meter.Meter;
import dev.allot.plugin.meter.Workload;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.function.LongSupplier;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * One wrapped consumer's control loop. It exists from the first time that one of Allot's assignors calls the
 * {@link Wrapper}. Everything but {@link #led} runs on the thread that polls. A rebalance calls {@link #joining}, then
 * {@link #led} on the leader only, then {@link #assigned}.
 */
public final class Balancer {
    /**
     * What a member tells the leader.
     *
     * @param costs seconds a record, or NaN, by partition held; or empty
     */
    public record MemberReport(@Nullable Ask ask, double[] costs) {
        public static final MemberReport NONE = new MemberReport(null, new double[0]);
    }

    private final Consumer<?, ?> consumer;
    private final ConsumerSettings kafka;
    private final long window;
    private final ConsumerStatus status;
    private final LongSupplier clock;
    private final BatchLimits limits;
    private final Meter meter;
    private final PollTimer timer;
    private final RebalanceRequester requester;
    private final JoinGuard guard;
    private final HandoverCommit commit;

    /**
     * The guard must know when the application's listener runs, so it needs a subscription made through the wrapper.
     */
    private final boolean guarded;

    // The present generation.
    private Set<String> topics = Set.of();
    private List<TopicPartition> held = List.of();
    private @Nullable ConsumerGroupMetadata membership;
    private boolean byLoad;
    private long assignedAt;
    private volatile boolean stepsLeft;

    private boolean joining;
    private volatile boolean leading;

    /** Whether this round's assignment took partitions from it. Those that it lost before it joined do not count. */
    private boolean gaveUp;

    private @Nullable Ask ask;

    /** The highest of the {@link BatchLimits} that the log has warned of, in seconds, or 0. */
    private double warnedOf;

    Balancer(
            Consumer<?, ?> consumer,
            Settings settings,
            ConsumerSettings kafka,
            ConsumerStatus status,
            Environment environment,
            boolean guarded) {
        this.consumer = consumer;
        this.kafka = kafka;
        this.status = status;
        this.guarded = guarded;
        window = settings.window().toNanos();
        clock = environment.clock();
        limits = new BatchLimits(kafka.session());
        meter = new Meter(settings.window(), kafka.maxPollRecords(), clock.getAsLong());
        timer = new PollTimer(consumer);
        requester = new RebalanceRequester(settings, kafka, status, environment);
        guard = new JoinGuard(consumer);
        commit = new HandoverCommit(consumer);
        status.configure(settings.mode());
    }

    void pollBegins() {
        long now = clock.getAsLong();
        if (meter.workEnds(now)) {
            sliceEnded(now);
        }
        Ask due = requester.due(now);
        if (status.mayAsk() && status.takeRequest()) {
            LOGGER.info("{} asks for a rebalance, as an operator told it to.", kafka.clientId());
            ask(Ask.because(Ask.AskReason.OPERATOR), now);
        } else if (status.mayAsk() && due != null) {
            ask(due, now);
        }
        guard.pause(now);
        timer.pollBegins(now);
    }

    /** The records are null if it threw. */
    void pollEnds(@Nullable ConsumerRecords<?, ?> records) {
        guard.resume();
        if (records != null && !records.isEmpty()) {
            long now = clock.getAsLong();
            meter.workBegins(now - timer.nanosWorked(now), records);
        }
    }

    private void sliceEnded(long now) {
        Workload workload = meter.workload();
        status.show(workload);
        warnOfLongBatches(workload);
        boolean stepDue = stepsLeft && now - assignedAt >= window;
        if (membership == null || !status.mayAsk() || !(stepDue || (byLoad && workload.neverWaits()))) {
            requester.rest(now);
            return;
        }
        Set<TopicPartition> paused = consumer.paused();
        requester.assess(new MemberState(
                now,
                membership.memberId(),
                topics,
                held,
                meter.offsetsRead(held),
                paused.size() < held.size() ? Set.copyOf(paused) : Set.of(),
                workload,
                byLoad,
                stepDue));
    }

    /** Warns when two batches have passed a limit: once for slow batches, and once more for unsafe ones. */
    private void warnOfLongBatches(Workload workload) {
        List<Workload.TimedBatch> batches = workload.batchesOver(warnedOf == 0 ? limits.slow() : limits.unsafe());
        if (warnedOf < limits.unsafe() && batches.size() > 1) {
            boolean unsafe = batches.get(1).seconds() > limits.unsafe();
            warnedOf = unsafe ? limits.unsafe() : limits.slow();
            LOGGER.warn(
                    "{} takes up to {} seconds for a batch. {} {}",
                    kafka.clientId(),
                    Math.round(batches.get(0).seconds()),
                    unsafe
                            ? "A rebalance can get such a member expelled, so it reads nothing during one, and others hold back their asks."
                            : "Each rebalance waits for that, and partitions that move are unread meanwhile.",
                    limits.advice(batches.get(0).secondsPerRecord()));
        }
    }

    private void ask(Ask why, long now) {
        // The rebalance starts in the poll that follows (KIP-568).
        consumer.enforceRebalance("allot: " + why.reason().words());
        ask = why;
        status.setMayAsk(false);
        status.countAsk();
        if (guarded && !meter.workload().batchesOver(limits.slow()).isEmpty()) {
            guard.raise(now, kafka.session());
        }
    }

    void sought() {
        meter.discardBatch();
    }

    void pausedOrResumed(Collection<TopicPartition> partitions) {
        guard.leaveToApplication(partitions);
        int paused = consumer.paused().size();
        meter.setPaused(clock.getAsLong(), paused > 0 && paused >= held.size());
    }

    MemberReport joining(Set<String> subscribed, List<TopicPartition> lastAssignment, boolean measured) {
        long now = clock.getAsLong();
        topics = Set.copyOf(subscribed);
        joining = true;
        leading = false;
        gaveUp = false;
        status.setMayAsk(false);
        timer.discard();
        requester.forget();
        Workload workload = meter.workload();
        if (guarded && !workload.batchesOver(limits.unsafe()).isEmpty()) {
            guard.raise(now, kafka.maxPollInterval());
        }
        guard.pause(now);
        return new MemberReport(ask, measured ? workload.costs(lastAssignment) : MemberReport.NONE.costs);
    }

    /** @param more whether {@code allot.max.moves} has left moves for later */
    void led(int moves, double peak, boolean more) {
        leading = true;
        stepsLeft = more;
        status.showRebalance(moves, peak);
    }

    void assigned(ConsumerGroupMetadata metadata, List<TopicPartition> partitions, boolean cooperative, boolean load) {
        if (ask != null && ask.reason() == Ask.AskReason.FALLING_BEHIND && !gaveUp) {
            requester.askTookNothing();
        }
        if (!leading) {
            stepsLeft = false;
            status.showRebalance(Double.NaN, Double.NaN);
        }
        membership = metadata;
        held = partitions;
        byLoad = load;
        assignedAt = clock.getAsLong();
        meter.forgetPositions();
        status.takeRequest();
        status.setMayAsk(cooperative);
        // A cooperative member that gives something up rejoins at once (KIP-429).
        endRound(cooperative && gaveUp);
    }

    private void endRound(boolean another) {
        joining = false;
        ask = null;
        timer.discard();
        if (!another) {
            guard.lower();
        }
    }

    /** The application's listener is about to be called. */
    void listenerBegins() {
        guard.resume();
    }

    void revoking(Collection<TopicPartition> partitions) {
        gaveUp = !partitions.isEmpty();
        if (kafka.autoCommits()) {
            commit.beforeRevoking(partitions);
        }
    }

    /** @param roundEnded whether it was told of its new partitions */
    void listenerEnds(boolean roundEnded) {
        commit.afterRevoking();
        if (roundEnded && joining) {
            // The group chose an assignor that is not ours.
            endRound(false);
        }
        timer.discard();
        guard.pause(clock.getAsLong());
    }

    void close() {
        requester.close();
    }
}
