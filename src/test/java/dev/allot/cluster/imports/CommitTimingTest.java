package dev.allot.cluster.imports;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.allot.api.contract.GroupDescription;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** One record arrives each millisecond. The clock is the test's own. */
class CommitTimingTest {

    @ParameterizedTest(name = "reads {0} of the traffic, and commits every {1} ms")
    @CsvSource({"1, 5100, 15500", "0.8, 5100, 15500", "0.5, 8300, 25000", "0.1, 22000, 45000", "0, 5000, 60000"})
    void aMembersSpeedDoesNotDependOnWhenItCommits(double speed, int interval, int longest) {
        for (int phase = 0; phase < interval; phase += 370) {
            long[] now = {1_000_000L + phase};
            GroupDescription group = Samples.take(Duration.ofSeconds(15), millis -> {
                now[0] += millis;
                return Samples.snapshot(
                        now[0], List.of("a"), new long[] {Math.round(speed * (now[0] - now[0] % interval))}, now);
            });
            double elapsed = 1000 * group.sampleSeconds();

            assertThat(elapsed).isBetween(15_000.0, (double) longest);
            assertThat(group.topics().get(0).consumed()[0]).isCloseTo(speed * elapsed, withinPercentage(4));
        }
    }
}
