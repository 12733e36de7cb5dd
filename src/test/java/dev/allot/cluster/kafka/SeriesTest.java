package dev.allot.cluster.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.allot.diagnose.imports.Reading;
import java.time.Duration;
import java.util.function.LongFunction;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** One record arrives each millisecond. The clock is the test's own. */
class SeriesTest {
    private static final TopicPartition PARTITION = new TopicPartition("t", 0);

    @ParameterizedTest(name = "reads {0} of the traffic, and commits every {1} ms")
    @CsvSource({"1, 5100, 15500", "0.8, 5100, 15500", "0.5, 8300, 25000", "0.1, 22000, 45000", "0, 5000, 60000"})
    void aMembersSpeedDoesNotDependOnWhenItCommits(double speed, int interval, int longest) {
        for (int phase = 0; phase < interval; phase += 370) {
            long begin = 1_000_000L + phase;
            LongFunction<Reading> after = millis -> {
                long now = begin + millis;
                Reading reading = new Reading(0, true, true);
                reading.marks.put(PARTITION, Reading.Mark.of(0, Math.round(speed * (now - now % interval)), now, -1));
                return reading;
            };
            Reading first = after.apply(0);
            Series watch = new Series(first, Duration.ofSeconds(15));
            Duration elapsed = Duration.ZERO;
            while (!watch.isDone(elapsed)) {
                elapsed = elapsed.plus(watch.pause());
                watch.see(after.apply(elapsed.toMillis())::at, elapsed);
            }
            Reading second = after.apply(elapsed.toMillis());
            watch.applyTimings(second, elapsed);

            assertThat(elapsed.toMillis()).isBetween(15_000L, (long) longest);
            assertThat((double) second.timedReads.getOrDefault(PARTITION, 0L))
                    .isCloseTo(speed * elapsed.toMillis(), withinPercentage(4));
        }
    }
}
