package dev.allot.cluster.steer;

import com.fasterxml.jackson.annotation.JsonIgnore;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Whether and how Allot moves the group's partitions.
 *
 * @param mode `act`, `paused`, `off` for a group that the settings do not list, or `unable`.
 * @param reason What it is doing, or why it does nothing.
 * @param moves The step that it would make now. In any mode but `act` it only shows it.
 * @param steps The last steps, newest first.
 * @param totals How many of this replica's steps were `made`, `refused`, `ignored` or `overtaken`.
 * @param historyId The `groupId` under which history has the steps that were made.
 */
public record Steering(
        String mode,
        String reason,
        List<SteeringMove> moves,
        List<SteeringStep> steps,
        Map<String, Long> totals,
        @Nullable String historyId) {

    public static final String ACT = "act";
    static final String PAUSED = "paused";
    static final String UNABLE = "unable";
    public static final String OFF = "off";

    static final Steering NOT_LISTED = new Steering(
            OFF,
            "The settings do not list this group, so Allot does not change it.",
            List.of(),
            List.of(),
            Map.of(),
            null);

    Steering asStale() {
        return mode.equals(OFF)
                ? NOT_LISTED
                : new Steering(
                        mode, "It holds still, because the readings are stale.", List.of(), steps, totals, historyId);
    }

    Steering asPaused() {
        return new Steering(PAUSED, "An operator has paused it.", moves, steps, totals, historyId);
    }

    @JsonIgnore
    public boolean isPaused() {
        return mode.equals(PAUSED);
    }
}
