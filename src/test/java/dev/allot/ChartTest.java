package dev.allot;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.allot.testing.Api;
import dev.allot.testing.Server;
import dev.allot.testing.TestService;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.yaml.snakeyaml.Yaml;
import tools.jackson.databind.JsonNode;

/** What the Helm chart renders. */
class ChartTest {
    private record Run(int status, String output) {}

    private static Run helm(String command, String... values) throws IOException, InterruptedException {
        List<String> line = new ArrayList<>(List.of(Server.program("helm"), command, "deploy/allot"));
        Stream.of(values).forEach(value -> line.addAll(List.of("--set", value)));
        Process process = new ProcessBuilder(line).start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        String errors = new String(process.getErrorStream().readAllBytes(), UTF_8);
        return new Run(process.waitFor(), process.waitFor() == 0 ? output : output + errors);
    }

    /** By kind. */
    private static Map<String, JsonNode> render(String... values) throws IOException, InterruptedException {
        Run run = helm("template", values);
        assertThat(run.status).as(run.output).isZero();
        Map<String, JsonNode> objects = new HashMap<>();
        for (Object document : new Yaml().loadAll(run.output)) {
            JsonNode object = Api.JSON.valueToTree(document);
            objects.put(object.path("kind").asString(""), object);
        }
        return objects;
    }

    @Test
    void withoutRedisItRunsOneProcessAtATimeAndOnlyInsideTheCluster() throws Exception {
        Map<String, JsonNode> objects = render();

        assertThat(helm("lint").status).isZero();
        assertThat(objects).containsOnlyKeys("ConfigMap", "Service", "Deployment");
        assertThat(objects.get("Service").at("/spec/type").asString()).isEqualTo("ClusterIP");
        assertThat(objects.get("Deployment").at("/spec/strategy/type").asString())
                .isEqualTo("Recreate");
        assertThat(helm("template", "replicas=2").output).contains("More than one replica needs Redis");
        assertThat(helm("template", "settings.history.store=redis").output).contains("Use its values");
        assertThat(helm("template", "redis.password=hunter2").output)
                .contains("in the Secret")
                .doesNotContain("hunter2");
        assertThat(Files.readString(Path.of("pom.xml")))
                .contains("<version>%s</version>"
                        .formatted(objects.get("Deployment")
                                .findValue("image")
                                .asString()
                                .replace("allot:", "")));
    }

    @Test
    void withRedisItRollsAndTheServiceTakesItsSettings(@TempDir Path folder) throws Exception {
        try (Server redis = Server.redis()) {
            Map<String, JsonNode> objects = render(
                    "replicas=2",
                    "redis.host=127.0.0.1",
                    "redis.port=" + redis.port(),
                    "clusters.prod-eu.bootstrap\\.servers=127.0.0.1:" + Server.freePort(),
                    "settings.watch.enabled=false",
                    "publicUrl=https://example.com/allot/",
                    "monitoring.alerts=true");
            Path settings = Files.writeString(
                    folder.resolve("application.yaml"),
                    objects.get("ConfigMap").get("data").get("application.yaml").asString());

            assertThat(objects.get("Deployment")
                            .at("/spec/strategy/rollingUpdate/maxUnavailable")
                            .asInt(-1))
                    .isZero();
            assertThat(objects.get("PrometheusRule").findValuesAsString("page"))
                    .isNotEmpty()
                    .allMatch(page -> page.contains("\"https://example.com/allot\""));
            try (TestService service = TestService.start("spring.config.import=file:" + settings)) {
                assertThat(service.api().get("/clusters").ok().findValuesAsString("name"))
                        .containsExactly("prod-eu");
                assertThat(service.api().raw("GET /groups", "Host: release-name-allot.default.svc:8080"))
                        .startsWith("HTTP/1.1 200");
                assertThat(service.api().raw("GET /groups", "Host: example.com"))
                        .startsWith("HTTP/1.1 200");
                await().until(() -> redis.tell("EXISTS {allot}:v1:fleets:term").startsWith(":1"));
            }
        }
    }
}
