package dev.allot.web;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Ends a request with a problem whose every word is meant for the caller. */
public final class Refusal extends RuntimeException {
    private final ProblemType type;
    private final transient Problem problem;

    Refusal(ProblemType type, Problem problem) {
        super(problem.detail(), null, false, false);
        this.type = type;
        this.problem = problem;
    }

    public static Refusal invalid(String pointer, String detail) {
        return invalid(List.of(new Fault(pointer, detail, null)));
    }

    static Refusal invalid(List<Fault> faults) {
        String first = faults.get(0).detail();
        String detail = faults.size() == 1
                ? first
                : "%d faults are listed under errors. The first: %s".formatted(faults.size(), first);
        return of(ProblemType.INVALID_REQUEST, detail, List.copyOf(faults), null, null);
    }

    public static Refusal generationConflict(long expected, long current) {
        String detail = "Expected generation %d, but the group's latest is %d. Read the group, then try again."
                .formatted(expected, current);
        return of(ProblemType.GENERATION_CONFLICT, detail, null, current, null);
    }

    public static Refusal pastLimit(String setting, String detail) {
        return of(ProblemType.LIMIT_EXCEEDED, "%s (%s).".formatted(detail, setting), null, null, setting);
    }

    private static Refusal of(
            ProblemType type,
            String detail,
            @Nullable List<Fault> errors,
            @Nullable Long currentGeneration,
            @Nullable String limit) {
        Problem plain = type.with(detail);
        return new Refusal(
                type,
                new Problem(plain.type(), plain.title(), plain.status(), detail, errors, currentGeneration, limit));
    }

    public ProblemType type() {
        return type;
    }

    public Problem problem() {
        return problem;
    }
}
