package dev.allot.cluster.watch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.testing.Api;
import dev.allot.testing.Server;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The alert rules and the dashboard that are shipped. */
class MonitoringFilesTest {

    private static void promtool(String... arguments) throws IOException, InterruptedException {
        Process process = new ProcessBuilder(Stream.concat(Stream.of(Server.program("promtool")), Stream.of(arguments))
                        .toList())
                .redirectErrorStream(true)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertThat(process.waitFor()).as(output).isZero();
    }

    @Test
    void theRulesFireWhenTheyShould() throws IOException, InterruptedException {
        promtool("test", "rules", "src/test/resources/monitoring/alerts-test.yml");
    }

    @Test
    void theDashboardsQueriesAreValid(@TempDir Path folder) throws IOException, InterruptedException {
        List<Map<String, String>> rules =
                Api.JSON.readTree(Path.of("monitoring/dashboard.json")).findValuesAsString("expr").stream()
                        .map(query -> Map.of("record", "panel", "expr", query))
                        .toList();
        Path file = folder.resolve("rules.json");
        Api.JSON.writeValue(file, Map.of("groups", List.of(Map.of("name", "dashboard", "rules", rules))));

        assertThat(rules).isNotEmpty();
        promtool("check", "rules", "--lint=none", file.toString());
    }

    @ParameterizedTest
    @ValueSource(strings = {"monitoring/alerts.yml", "monitoring/dashboard.json", "docs/watch.md"})
    void onlyMetricsThatExistAreNamed(String file) throws IOException {
        assertThat(Pattern.compile("allot_watch_\\w+")
                        .matcher(Files.readString(Path.of(file)))
                        .results()
                        .map(MatchResult::group))
                .isNotEmpty()
                .isSubsetOf(Stream.of(Metric.values()).map(Metric::fullName).toList());
    }
}
