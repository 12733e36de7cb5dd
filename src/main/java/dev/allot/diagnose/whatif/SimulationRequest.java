package dev.allot.diagnose.whatif;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.allot.api.contract.GroupDescription;
import dev.allot.api.contract.GroupRequest;
import dev.allot.api.contract.Inspection;
import dev.allot.api.contract.json.Bulk;
import jakarta.validation.Valid;
import jakarta.validation.constraints.Max;
import jakarta.validation.constraints.Min;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.annotation.JsonDeserialize;

/**
 * A group at the start, and what happens to it. Without `previous` each strategy starts from its own first assignment,
 * which is not counted.
 *
 * @param strategies The strategies to play. If it is absent, all are played except loaded Kafka classes, which run only
 *     when they are named.
 * @param sessionTimeoutMs The consumers' `session.timeout.ms`; 45000 if absent.
 * @param heartbeatIntervalMs The consumers' `heartbeat.interval.ms`; 3000 if absent. It must be below the session
 *     timeout.
 * @param eagerPauseMs How long an eager rebalance stops the partitions that have a reader, as the consumers'
 *     `rebalance-latency-avg` shows it; one heartbeat interval if absent.
 * @param events What happens, in order. The group settles after each.
 * @param assignments False leaves the assignments out of the answer. They are most of a large one.
 */
public record SimulationRequest(
        @JsonUnwrapped @Valid GroupDescription group,

        @JsonDeserialize(using = Bulk.StrategyNames.class) @Nullable
        List<String> strategies,

        @Min(1) @Max(Event.LONGEST_MS) @Nullable Long sessionTimeoutMs,
        @Min(1) @Max(Event.LONGEST_MS) @Nullable Long heartbeatIntervalMs,
        @Min(0) @Max(Event.LONGEST_MS) @Nullable Long eagerPauseMs,
        @Nullable List<@Valid Event> events,
        @Nullable Boolean assignments)
        implements GroupRequest {

    @Override
    public void check(Inspection inspection) {
        if (heartbeatIntervalMs != null && heartbeatIntervalMs >= sessionTimeout()) {
            inspection.fault("heartbeatIntervalMs", "Kafka needs this below the session timeout. Lower it.");
        }
        inspection.faults(inspection.strategies().faultsOf(strategies, group));
    }

    boolean wantsAssignments() {
        return requireNonNullElse(assignments, true);
    }

    long sessionTimeout() {
        return requireNonNullElse(sessionTimeoutMs, 45_000L);
    }

    long eagerPause() {
        return requireNonNullElse(eagerPauseMs, heartbeatInterval());
    }

    long heartbeatInterval() {
        return requireNonNullElse(heartbeatIntervalMs, 3000L);
    }
}
