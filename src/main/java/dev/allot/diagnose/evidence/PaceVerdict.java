package dev.allot.diagnose.evidence;

import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a reader's figures prove, whenever it may have committed. The worst comes last. */
public enum PaceVerdict {
    /** No more waits than arrives between two commits. */
    KEEPS_UP,
    /** It has a backlog, which is shrinking. */
    CATCHES_UP,
    /** It has an old backlog, which neither grows nor shrinks measurably. */
    LEVEL_BACKLOG,
    /** Records have waited for a commit for longer than is known to be usual, but the commit is not overdue. */
    AWAITS_COMMIT,
    /** Rare commits or a burst could explain its lag, and so could a trouble. */
    IN_DOUBT,
    BEHIND,
    /** It committed nothing, though it should have. */
    SILENT;

    private final String code = name().toLowerCase(Locale.ROOT).replace('_', '-');

    /** Null for a code that this release does not know. */
    static @Nullable PaceVerdict named(@Nullable String code) {
        return Stream.of(values())
                .filter(verdict -> verdict.code.equals(code))
                .findFirst()
                .orElse(null);
    }

    public String code() {
        return code;
    }

    public PaceVerdict worse(PaceVerdict other) {
        return compareTo(other) >= 0 ? this : other;
    }

    public boolean copes() {
        return this == KEEPS_UP || this == CATCHES_UP;
    }

    public boolean losesGround() {
        return this == BEHIND || this == SILENT;
    }

    /** Whether it has had a backlog throughout, and so reads as fast as it can. */
    public boolean isAtItsLimit() {
        return this == CATCHES_UP || this == LEVEL_BACKLOG || this == BEHIND;
    }
}
