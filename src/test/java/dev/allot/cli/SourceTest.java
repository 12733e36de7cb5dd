package dev.allot.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SourceTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            5  | true  | 5 s, or up to 20 s if members commit rarely.
            30 | true  | 30 s, or up to 60 s if members commit rarely.
            90 | true  | 90 s.
            15 | false | 15 s.
            """)
    void saysHowLongASampleCanTake(int seconds, boolean mayExtend, String time) {
        assertThat(Source.announcement(Duration.ofSeconds(seconds), mayExtend))
                .isEqualTo("Measuring the traffic for " + time);
    }
}
