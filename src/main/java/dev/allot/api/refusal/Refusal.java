package dev.allot.api.refusal;

import static java.util.Objects.requireNonNull;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Ends a request with an error. Its whole message is shown to the caller. */
public final class Refusal extends RuntimeException {
    public final Reason reason;
    public final transient List<Fault> faults;
    public final @Nullable Long currentGeneration;
    /** The setting that holds the limit that was passed. */
    public final @Nullable String limit;

    /** Which of the things that a path names was not found. */
    public final @Nullable String missing;

    Refusal(
            Reason reason,
            String detail,
            List<Fault> faults,
            @Nullable Long currentGeneration,
            @Nullable String limit) {
        this(reason, detail, faults, currentGeneration, limit, null);
    }

    private Refusal(
            Reason reason,
            String detail,
            List<Fault> faults,
            @Nullable Long currentGeneration,
            @Nullable String limit,
            @Nullable String missing) {
        super(detail, null, false, false);
        this.reason = reason;
        this.faults = faults;
        this.currentGeneration = currentGeneration;
        this.limit = limit;
        this.missing = missing;
    }

    public static Refusal invalid(String pointer, String detail) {
        return invalid(List.of(new Fault(pointer, detail, null)));
    }

    public static Refusal invalid(List<Fault> faults) {
        String first = faults.get(0).detail();
        String detail = faults.size() == 1
                ? first
                : "%d faults are listed under errors. The first: %s".formatted(faults.size(), first);
        return new Refusal(Reason.INVALID_REQUEST, detail, List.copyOf(faults), null, null);
    }

    public static Refusal generationConflict(long expected, long current) {
        String detail = "Expected generation %d, but the group's latest is %d. Read the group, then try again."
                .formatted(expected, current);
        return new Refusal(Reason.GENERATION_CONFLICT, detail, List.of(), current, null);
    }

    public static Refusal missing(String what, String detail) {
        return new Refusal(Reason.NOT_FOUND, detail, List.of(), null, null, what);
    }

    public static Refusal pastLimit(String setting, String detail) {
        return new Refusal(Reason.LIMIT_EXCEEDED, "%s (%s).".formatted(detail, setting), List.of(), null, setting);
    }

    public String detail() {
        return requireNonNull(getMessage());
    }
}
