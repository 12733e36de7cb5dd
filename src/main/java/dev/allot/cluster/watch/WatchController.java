package dev.allot.cluster.watch;

import static dev.allot.api.http.ProblemType.CLUSTER_UNAVAILABLE;
import static dev.allot.api.http.ProblemType.HISTORY_UNAVAILABLE;
import static dev.allot.api.http.ProblemType.INVALID_REQUEST;
import static dev.allot.api.http.ProblemType.NOT_FOUND;
import static dev.allot.api.http.ProblemType.UNSUPPORTED_MEDIA_TYPE;

import dev.allot.api.http.Refuses;
import dev.allot.api.refusal.Refusal;
import dev.allot.cluster.scale.Replicas;
import dev.allot.cluster.scale.ScalePolicy;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.validation.Valid;
import jakarta.validation.constraints.DecimalMax;
import jakarta.validation.constraints.DecimalMin;
import jakarta.validation.constraints.Max;
import jakarta.validation.constraints.Min;
import jakarta.validation.constraints.NotNull;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.convert.DurationStyle;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/clusters/{name}")
@Tag(name = "Watch", description = "The health of every group in the configured clusters, as of the last reading.")
class WatchController {
    /**
     * Whether steering is paused.
     *
     * @param paused True stops it, and false lets it go on.
     */
    record Pause(@NotNull Boolean paused) {}

    private final Watch watch;

    WatchController(Watch watch) {
        this.watch = watch;
    }

    /**
     * List a cluster's groups, worst first. The order changes with each reading, so a group whose status changes
     * between two pages may be on both, or on neither.
     *
     * @param name A configured cluster.
     * @param search Only groups with each of these words, or a part of it, in their id, topics, status, findings or steering.
     * @param status Only groups with this status.
     * @param limit The most groups on the page.
     * @param cursor The `next` of the page before.
     * @return A page of groups.
     */
    @GetMapping("/health")
    @Refuses({INVALID_REQUEST, NOT_FOUND})
    ClusterHealth getClusterHealth(
            @PathVariable String name,
            @RequestParam(required = false) @Nullable String search,
            @RequestParam(required = false) @Nullable String status,
            @RequestParam(defaultValue = "100") @Min(1) @Max(1000) int limit,
            @RequestParam(required = false) @Nullable String cursor) {
        return ClusterHealth.of(
                watch.of(name).overview(),
                watch.of(name).steering.shown(),
                GroupSearch.of(search, status),
                cursor,
                limit);
    }

    /**
     * Get a group's health.
     *
     * @param name A configured cluster.
     * @param groupId The group's id, percent-encoded.
     * @return Its findings, what to do, and its last hour.
     */
    @GetMapping("/groups/{groupId}/health")
    @Refuses({NOT_FOUND, CLUSTER_UNAVAILABLE})
    GroupHealth getGroupHealth(@PathVariable String name, @PathVariable String groupId) {
        Verdict verdict = watch.of(name).verdict(groupId);
        return GroupHealth.of(
                verdict,
                watch.of(name).steering.shown().apply(groupId, verdict.row().stale()));
    }

    /**
     * Get the number of replicas that a group needs. Without enough evidence that is the present number. Where no number is known to be safe, as while the readings are stale, the answer is 503, so that an autoscaler holds still.
     *
     * @param name A configured cluster.
     * @param groupId The group's id, percent-encoded.
     * @param membersPerReplica How many consumers each replica runs.
     * @param targetUtilization The share of its time that the busiest member should need.
     * @param catchUp The time in which a backlog should be worked off, such as `90s` or `10m`.
     * @param memberRate The records a second that one member can read, in place of what Allot has learnt.
     * @return The number, and why.
     */
    @GetMapping("/groups/{groupId}/scale")
    @Refuses({INVALID_REQUEST, NOT_FOUND, CLUSTER_UNAVAILABLE})
    Replicas getGroupScale(
            @PathVariable String name,
            @PathVariable String groupId,
            @RequestParam(defaultValue = "1") @Min(1) @Max(10_000) int membersPerReplica,
            @RequestParam(defaultValue = "0.8") @DecimalMin("0.1") @DecimalMax("1") double targetUtilization,
            @RequestParam(defaultValue = "10m") String catchUp,
            @RequestParam(required = false) @DecimalMin("0.00001") @DecimalMax("1000000000") @Nullable
                    Double memberRate) {
        return watch.of(name)
                .replicas(groupId, new ScalePolicy(membersPerReplica, targetUtilization, time(catchUp), memberRate));
    }

    /**
     * Pause or resume the steering of a group. No step begins after a pause, on any replica that shares the history. Only a group that the settings list can be steered.
     *
     * @param name A configured cluster.
     * @param groupId The group's id, percent-encoded.
     * @param pause What is wanted.
     * @return The same.
     */
    @PutMapping("/groups/{groupId}/steering")
    @Refuses({INVALID_REQUEST, NOT_FOUND, UNSUPPORTED_MEDIA_TYPE, HISTORY_UNAVAILABLE, CLUSTER_UNAVAILABLE})
    Pause putGroupSteering(@PathVariable String name, @PathVariable String groupId, @RequestBody @Valid Pause pause) {
        watch.of(name).setPaused(groupId, pause.paused());
        return pause;
    }

    private static Duration time(String text) {
        try {
            Duration time = DurationStyle.detectAndParse(text.strip(), ChronoUnit.SECONDS);
            if (time.toSeconds() >= 1) {
                return time;
            }
        } catch (IllegalArgumentException | ArithmeticException e) {
            // Worded below.
        }
        throw Refusal.invalid("", "'catchUp' must be a time of a second or more, such as 90s or 10m.");
    }
}
