package dev.allot.cluster.steer;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the replica that steers a group leaves for the others. It is stored, so never rename a field.
 *
 * @param at the reading that it is of
 * @param steps newest first
 */
record SteeringMemory(
        long at,
        List<SteeringStep> steps,
        StepBackoff backoff,
        Conversion conversion,
        @Nullable LastNote note) {}
