package dev.allot.assign.history;

import dev.allot.api.refusal.Reason;
import dev.allot.api.refusal.Refusal;
import io.lettuce.core.RedisCommandExecutionException;
import io.lettuce.core.RedisException;
import io.lettuce.core.cluster.RedisClusterClient;
import java.nio.charset.StandardCharsets;
import java.util.Objects;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.dao.DataAccessException;
import org.springframework.data.redis.connection.RedisConnection;
import org.springframework.data.redis.connection.RedisSentinelConfiguration;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;

/**
 * The connection to Redis, and what its failures mean. Lettuce reconnects only when a socket closes, but a failover can
 * leave one open to a server that is silent, or no longer the primary. So after a failure the connection is replaced,
 * in the background, and no caller waits for a Redis that is known to be down.
 */
final class RedisLink implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(RedisLink.class);
    private static final long RETRY_MILLIS = 250;
    private static final String DOWN = "down";

    /** The errors of a server that still serves reads. Before Redis 7 a script's error does not begin with its code. */
    private static final Pattern NO_WRITES = Pattern.compile("\\b(OOM|READONLY|NOREPLICAS|MISCONF)\\b");

    private final LettuceConnectionFactory connections;
    private final ScheduledExecutorService repairs =
            Executors.newScheduledThreadPool(2, task -> new Thread(task, "allot-redis"));

    /** Calls take the read lock and a repair the write lock, so the connection is never replaced during a call. */
    private final ReadWriteLock inUse = new ReentrantReadWriteLock();

    private final AtomicReference<String> logged = new AtomicReference<>("");
    private volatile boolean suspect = true;
    private volatile boolean down;

    @SuppressWarnings("FutureReturnValueIgnored") // It runs until the close.
    RedisLink(LettuceConnectionFactory connections) {
        this.connections = connections;
        repairs.scheduleWithFixedDelay(this::repair, 0, RETRY_MILLIS, TimeUnit.MILLISECONDS);
        RedisSentinelConfiguration sentinels = connections.getSentinelConfiguration();
        if (sentinels != null) {
            SentinelWatch watch = new SentinelWatch(
                    connections,
                    Objects.requireNonNull(sentinels.getRequiredMaster().getName()),
                    () -> suspect = true);
            repairs.scheduleWithFixedDelay(watch, 0, RETRY_MILLIS, TimeUnit.MILLISECONDS);
        }
    }

    <T> T call(Supplier<T> command) {
        refuseIfDown();
        inUse.readLock().lock();
        try {
            refuseIfDown();
            return command.get();
        } catch (DataAccessException | RedisException e) {
            throw refusal(NestedExceptionUtils.getMostSpecificCause(e));
        } finally {
            inUse.readLock().unlock();
        }
    }

    private void refuseIfDown() {
        if (down) {
            throw unavailable();
        }
    }

    private Refusal refusal(Throwable cause) {
        Matcher code = NO_WRITES.matcher(String.valueOf(cause.getMessage()));
        if (!(cause instanceof RedisCommandExecutionException) || !code.find()) {
            markDown(cause);
            return unavailable();
        }
        warnOnce(code.group(), "Redis refuses writes: {}", cause);
        if (code.group().equals("OOM")) {
            return Reason.HISTORY_FULL.refusal(
                    "Redis is out of memory, so nothing was recorded. Raise its maxmemory, or delete groups that are gone.");
        }
        // Another server may be the primary by now.
        suspect = true;
        return Reason.HISTORY_UNAVAILABLE.refusal(
                "Redis accepts no writes, so nothing was changed: %s. Try again shortly."
                        .formatted(
                                switch (code.group()) {
                                    case "READONLY" -> "it is a read-only replica";
                                    case "NOREPLICAS" -> "it has too few replicas";
                                    default -> "it cannot save to its disk";
                                }));
    }

    private void markDown(Throwable cause) {
        down = true;
        suspect = true;
        warnOnce(DOWN, "Redis failed, so requests that need history get 503: {}", cause);
    }

    private void warnOnce(String state, String message, Throwable cause) {
        if (!state.equals(logged.getAndSet(state))) {
            LOG.warn(message, cause.toString());
        }
    }

    private void repair() {
        if (!suspect) {
            return;
        }
        inUse.writeLock().lock();
        try {
            suspect = false;
            connections.resetConnection();
            if (connections.getNativeClient() instanceof RedisClusterClient cluster) {
                // A silent node holds this up, so its result may serve only the next try.
                cluster.refreshPartitionsAsync();
            }
            try (RedisConnection connection = connections.getConnection()) {
                // Unlike a ping, this goes to the one server of a cluster that has the history.
                connection.keyCommands().exists(RedisStore.KEYS.get(0).getBytes(StandardCharsets.UTF_8));
            }
            down = false;
            if (logged.compareAndSet(DOWN, "")) {
                LOG.info("Redis answers again");
            }
        } catch (RuntimeException e) {
            LOG.debug("Redis could not be reached", e);
            markDown(NestedExceptionUtils.getMostSpecificCause(e));
        } finally {
            inUse.writeLock().unlock();
        }
    }

    private static Refusal unavailable() {
        return Reason.HISTORY_UNAVAILABLE.refusal(
                "The history store did not answer. Send the same request again: if it was recorded, its answer is replayed.");
    }

    @Override
    public void close() {
        repairs.shutdownNow();
    }
}
