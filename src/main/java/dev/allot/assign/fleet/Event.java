package dev.allot.assign.fleet;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.allot.api.contract.GroupOptions;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Everything that can change a {@link Fleet}. */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, include = JsonTypeInfo.As.WRAPPER_OBJECT)
sealed interface Event {
    record Listed(List<String> items, @Nullable GroupOptions options, boolean restores) implements Event {}

    record Heard(
            String worker,
            long sequence,
            Map<String, @Nullable Double> holds,
            Map<String, @Nullable Double> had,
            Worker.Profile profile)
            implements Event {

        static Heard from(String worker, Heartbeat beat) {
            return new Heard(
                    worker,
                    beat.sequence(),
                    requireNonNullElse(beat.holds(), Map.of()),
                    requireNonNullElse(beat.had(), Map.of()),
                    Worker.Profile.of(beat));
        }
    }

    record Left(String worker) implements Event {}

    /**
     * The planner's result.
     *
     * @param follows the position of the plan before it. Of two replicas that plan at once, only the first counts.
     * @param problem why no assignment could be made
     */
    record Planned(
            long follows,
            Schedule.Basis basis,
            Step step,
            List<Retarget> moves,
            @Nullable String problem) implements Event {}

    record Retarget(
            String item, @Nullable String from, @Nullable String to) {}

    /** What a plan did for balance. */
    enum Step {
        /** It only placed what had no place. */
        NONE,
        PARTIAL,
        WHOLE
    }
}
