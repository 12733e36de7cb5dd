package dev.allot.startup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.allot.testing.TestService;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;

@ExtendWith(OutputCaptureExtension.class)
class MistakesTest {
    @Test
    void aMisspeltSettingIsNamedWithTheNearestRealOne(CapturedOutput log) {
        TestService.start(
                        "logging.level.root=info",
                        "allot.watch.intervall=5s",
                        "allot.cluster.prod.password=hunter2",
                        "allot.limits.maxBody=1MB",
                        "allot.watch.maxGroups=9",
                        "allot.allowed-hosts[0]=a",
                        "allot.service.host=10.0.0.1")
                .close();

        assertThat(log.getAll())
                .contains(
                        "allot.watch.intervall, so it is ignored. The nearest is allot.watch.interval.",
                        "The nearest is allot.clusters.prod.password.",
                        "The nearest is allot.limits.body.")
                .doesNotContain("hunter2");
        assertThat(log.getAll().lines().filter(line -> line.contains("There is no setting")))
                .hasSize(3);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            allot.watch.window=1s               | allot.watch.window from 10 to 200
            allot.watch.interval=soon           | allot.watch.interval
            allot.watch.metrics=member          | PARTITION
            allot.watch.managed=nowhere         | allot.watch.managed names [nowhere]
            allot.steer.prod.groups=(           | under allot.steer.prod
            allot.steer.prod.groups=g           | allot.steer names the clusters [prod]
            allot.default-strategy=best         | best
            allot.fleets.lease=0s               | allot.fleets.lease
            allot.assignors.own.class-name=a.B  | a.B
            """)
    void aBadSettingEndsTheStartWithoutAStackTrace(String setting, String words, CapturedOutput log) {
        assertThatThrownBy(() -> TestService.start("logging.level.root=info", setting));

        assertThat(log.getAll()).contains("APPLICATION FAILED TO START", words).doesNotContain("\tat ");
    }
}
