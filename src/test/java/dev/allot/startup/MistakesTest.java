package dev.allot.startup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.allot.cluster.steer.SteeringRules;
import dev.allot.testing.TestService;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.context.properties.source.ConfigurationPropertySource;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.core.env.SystemEnvironmentPropertySource;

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
                        "allot.cluster.staging.client.id=a",
                        "allot.watch.ignore.groups=a")
                .close();

        assertThat(log.getAll())
                .contains(
                        "allot.watch.intervall, so it is ignored. The nearest is allot.watch.interval.",
                        "The nearest is allot.clusters.prod.password.",
                        "The nearest is allot.limits.body.",
                        "The nearest is allot.watch.ignore-groups.")
                .doesNotContain("hunter2");
        assertThat(log.getAll().lines().filter(line -> line.contains("There is no setting")))
                .hasSize(5);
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

    @Test
    void variablesMayUseOneMarkForDotsAndDashes() {
        StandardEnvironment environment = new StandardEnvironment();
        SystemEnvironmentPropertySource variables = new SystemEnvironmentPropertySource(
                "systemEnvironment",
                Map.of(
                        "ALLOT_STEER_PROD_EU_GROUPS",
                        "g",
                        "ALLOT_STEER_PROD_EU_MAX_MOVES",
                        "3",
                        "ALLOT_SERVICE_HOST",
                        "10.0.0.1",
                        "ALLOT_STEER_PROD_GROUP",
                        "g"));
        environment.getPropertySources().replace(variables.getName(), variables);
        ConfigurationPropertySources.attach(environment);

        assertThat(UnknownSettings.unknownIn(
                        ConfigurationPropertySource.from(variables),
                        List.of("allot.steer.*.groups", "allot.steer.*.max-moves")))
                .containsExactly("allot.steer.prod.group");
        assertThat(new SteeringRules.All(Map.of()).of("prod-eu", environment))
                .isEqualTo(new SteeringRules("g", false, 3));
    }
}
