package dev.allot.plugin.control;

import static dev.allot.plugin.config.Log.LOGGER;

import dev.allot.plugin.assess.Ask;
import dev.allot.plugin.assess.Assessment;
import dev.allot.plugin.assess.Assessment.Obstacle;
import dev.allot.plugin.assess.Assessor;
import dev.allot.plugin.assess.GroupReader;
import dev.allot.plugin.assess.MemberState;
import dev.allot.plugin.config.ConsumerSettings;
import dev.allot.plugin.config.Mode;
import dev.allot.plugin.config.Settings;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** Has a member assessed in the background, and turns the verdicts into asks, log lines and counts. */
final class RebalanceRequester {
    /** For so many windows an obstacle is not reported again, and an unused client is kept. */
    private static final int QUIET_WINDOWS = 10;

    private final String name;
    private final long window;
    private final ConsumerStatus status;
    private final Executor background;
    private final GroupReader reader;
    private final Assessor assessor;
    private final AskBackoff backoff;

    private @Nullable CompletableFuture<Assessment> running;
    /** Whether a rebalance has begun since the running assessment did. */
    private boolean outdated;
    /** Whether the member has had neither a rebalance nor time to spare since the last assessment. */
    private boolean continuous;

    private boolean connected;
    private long lastAssessed;
    private @Nullable Obstacle lastReported;
    private long reportedAt;

    RebalanceRequester(Settings settings, ConsumerSettings consumer, ConsumerStatus status, Environment environment) {
        name = consumer.clientId();
        window = settings.window().toNanos();
        this.status = status;
        background = environment.background();
        reader = environment.readers().apply(consumer);
        assessor = new Assessor(settings, consumer, reader);
        backoff = new AskBackoff(settings.window());
    }

    /** A slice has ended in which the member may have cause to ask. */
    void assess(MemberState member) {
        if (running == null) {
            boolean continued = continuous;
            running = CompletableFuture.supplyAsync(() -> assessor.assess(member, continued), background);
            outdated = false;
            continuous = true;
            connected = true;
            lastAssessed = member.nanos();
        }
    }

    /** A slice has ended in which the member has no cause to ask. After ten such windows the Admin client is closed. */
    void rest(long now) {
        continuous = false;
        if (connected && running == null && now - lastAssessed > QUIET_WINDOWS * window) {
            connected = false;
            running = CompletableFuture.runAsync(reader::rest, background).thenApply(done -> Assessment.NOTHING);
        }
    }

    /** The group is rebalancing, so what was seen of it no longer holds. */
    void forget() {
        outdated = true;
        continuous = false;
    }

    void askTookNothing() {
        backoff.askTookNothing();
    }

    /** The rebalance to ask for now, if any. It never waits. */
    @Nullable
    Ask due(long now) {
        CompletableFuture<Assessment> done = running;
        if (done == null || !done.isDone()) {
            return null;
        }
        running = null;
        return outdated ? null : decide(done.join(), now);
    }

    private @Nullable Ask decide(Assessment found, long now) {
        boolean behind = found.need() > 0;
        boolean allowed = !behind || backoff.allows(now, found.need());
        Assessment verdict = found;
        if (found.ask() != null && found.obstacle() == null) {
            if (status.mode() == Mode.OBSERVE) {
                verdict = found.heldBack(Obstacle.OBSERVING, "It would, but its mode is observe.");
            } else if (!allowed) {
                verdict = found.heldBack(Obstacle.TOO_SOON, "It asked not long ago, and that did not help for long.");
            }
        }
        if (verdict.obstacle() != null) {
            report(verdict, now);
            return null;
        }
        if (verdict.ask() != null) {
            LOGGER.info("{} asks for a rebalance{}.", name, cause(verdict));
            lastReported = null;
            if (behind) {
                backoff.asked(now, verdict.need());
            }
        }
        return verdict.ask();
    }

    private void report(Assessment verdict, long now) {
        Obstacle obstacle = verdict.obstacle();
        if (obstacle == Obstacle.UNDECIDED || (obstacle == lastReported && now - reportedAt < QUIET_WINDOWS * window)) {
            return;
        }
        lastReported = obstacle;
        reportedAt = now;
        String line = "%s holds back from asking for a rebalance%s. %s"
                .formatted(name, cause(verdict), verdict.explanation());
        if (verdict.ask() != null) {
            status.countHeldBack();
        }
        if (obstacle == Obstacle.UNSAFE || obstacle == Obstacle.UNREADABLE) {
            LOGGER.warn("{}", line);
        } else {
            LOGGER.info("{}", line);
        }
    }

    private static String cause(Assessment verdict) {
        Ask ask = verdict.ask();
        if (ask == null) {
            return "";
        }
        return ask.reason() == Ask.AskReason.NEXT_STEP
                ? " to take the next step under allot.max.moves"
                : " after falling behind for %d seconds, with %d%% of the work that it can do"
                        .formatted(ask.steadyFor().toSeconds(), Math.round(100 * verdict.need()));
    }

    void close() {
        reader.close();
    }
}
