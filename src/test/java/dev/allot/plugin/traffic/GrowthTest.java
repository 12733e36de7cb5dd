package dev.allot.plugin.traffic;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.time.Duration;
import org.junit.jupiter.api.Test;

class GrowthTest {
    @Test
    void forgetsWhatIsOlderThanTheWindowAndOutlastsAGap() {
        Growth growth = new Growth(Duration.ofSeconds(2));
        double[][] ends = {{0, 0}, {9e6, 0}, {9e6, 1e6}, {9e6, 2e6}, {9e6, Double.NaN}};
        for (int second = 0; second < ends.length; second++) {
            growth.add(second * 1_000_000_000L, ends[second]);
        }
        assertThat(growth.rates()).containsExactly(new double[] {0, 1e6}, within(10.0));
    }
}
