package dev.allot.cluster.watch;

import dev.allot.cluster.timeline.Rates;
import dev.allot.cluster.timeline.Timeline;
import org.jspecify.annotations.Nullable;

/**
 * A group's figures. Each is absent where the readings do not give it.
 *
 * @param members How many members it has.
 * @param lag How many records wait. Where a partition has no commit, all that it holds counts. Absent while a log end
 *     cannot be read.
 * @param lagSeconds The age of the oldest record that surely waits.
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

    static Figures of(Timeline timeline, @Nullable Double catchUpSeconds) {
        Rates rates = new Rates(timeline);
        long age = timeline.oldestAge();
        boolean isWhole = timeline.knowsAllEnds();
        return new Figures(
                timeline.shape().members().size(),
                isWhole ? timeline.all().mapToLong(timeline::lag).sum() : null,
                age > 0 || (isWhole && (timeline.age() > 0 || !timeline.recordsWait())) ? age / 1e3 : null,
                rates.arrivalRate(),
                rates.readRate(),
                catchUpSeconds);
    }

    private static @Nullable Double rounded(@Nullable Double figure) {
        return figure == null || figure.isNaN() ? null : Math.round(figure * 100) / 100.0;
    }
}
