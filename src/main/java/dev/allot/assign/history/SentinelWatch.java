package dev.allot.assign.history;

import io.lettuce.core.RedisClient;
import io.lettuce.core.sentinel.api.StatefulRedisSentinelConnection;
import java.net.SocketAddress;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;

/**
 * Asks Sentinel for the primary each time it is run. After a planned failover the old primary takes writes for many
 * seconds more, and all are lost. Lettuce's own listener would leave it only after five.
 */
final class SentinelWatch implements Runnable {
    private final LettuceConnectionFactory connections;
    private final String primaryName;
    private final Runnable onChange;
    private @Nullable StatefulRedisSentinelConnection<String, String> sentinel;
    private @Nullable SocketAddress primary;

    SentinelWatch(LettuceConnectionFactory connections, String primaryName, Runnable onChange) {
        this.connections = connections;
        this.primaryName = primaryName;
        this.onChange = onChange;
    }

    @Override
    public void run() {
        try {
            if (sentinel == null) {
                sentinel = ((RedisClient) connections.getRequiredNativeClient()).connectSentinel();
            }
            SocketAddress now = sentinel.sync().getMasterAddrByName(primaryName);
            if (!Objects.equals(now, primary)) {
                primary = now;
                onChange.run();
            }
        } catch (RuntimeException unreachable) {
            // The primary may be well. The next run tries each Sentinel again.
            if (sentinel != null) {
                sentinel.close();
                sentinel = null;
            }
        }
    }
}
