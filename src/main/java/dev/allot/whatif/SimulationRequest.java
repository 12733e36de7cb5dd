package dev.allot.whatif;

import static java.util.Objects.requireNonNullElse;

import dev.allot.contract.GroupMember;
import dev.allot.core.group.Holdings;
import dev.allot.core.group.Topic;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A group and what happens to it.
 *
 * @param topics The topics at the start.
 * @param members The consumers at the start.
 * @param previous Who holds what at the start. If absent, each strategy starts from its own first assignment, which is
 *     not counted.
 * @param strategies The strategies to play. If absent, all but those loaded from Kafka classes.
 * @param sessionTimeoutMs The consumers' `session.timeout.ms`; 45000 if absent.
 * @param heartbeatIntervalMs The consumers' `heartbeat.interval.ms`; 3000 if absent.
 * @param events What happens, in order.
 */
record SimulationRequest(
        List<Topic> topics,
        List<GroupMember> members,
        @Nullable Holdings previous,
        @Nullable List<String> strategies,
        @Nullable Long sessionTimeoutMs,
        @Nullable Long heartbeatIntervalMs,
        @Nullable List<Event> events) {

    long sessionTimeout() {
        return requireNonNullElse(sessionTimeoutMs, 45_000L);
    }

    long heartbeatInterval() {
        return requireNonNullElse(heartbeatIntervalMs, 3000L);
    }
}
