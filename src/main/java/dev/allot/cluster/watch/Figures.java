package dev.allot.cluster.watch;

import org.jspecify.annotations.Nullable;

/**
 * A group's figures. Each is absent where the readings do not give it.
 *
 * @param members How many members it has.
 * @param lag How many records wait. The markers at the end of a transactional topic do not count.
 * @param lagSeconds The age of the oldest record that waits.
 * @param arrivalRate The records that have lately arrived each second.
 * @param readRate The records that have lately been committed each second.
 * @param catchUpSeconds While the lag shrinks: how long the last member needs to work it off.
 */
public record Figures(
        @Nullable Integer members,
        @Nullable Long lag,
        @Nullable Double lagSeconds,
        @Nullable Double arrivalRate,
        @Nullable Double readRate,
        @Nullable Double catchUpSeconds) {

    static final Figures UNKNOWN = new Figures(null, null, null, null, null, null);

    public Figures {
        lagSeconds = rounded(lagSeconds);
        arrivalRate = rounded(arrivalRate);
        readRate = rounded(readRate);
        catchUpSeconds = rounded(catchUpSeconds);
    }

    private static @Nullable Double rounded(@Nullable Double figure) {
        return figure == null ? null : Math.round(figure * 100) / 100.0;
    }
}
