package dev.allot.api.http;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.testing.Api;
import dev.allot.testing.TestService;
import java.io.IOException;
import java.io.InputStream;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;

class OperationsTest {
    private final Api api = TestService.shared();

    @Test
    void exposesOnlyProbesAndMetrics() {
        Stream.of("health/liveness", "health/readiness")
                .forEach(probe ->
                        assertThat(api.get("/actuator/" + probe).ok()).isEqualTo(Api.json("{'status': 'UP'}")));
        Stream.of("", "/env", "/beans", "/heapdump", "/configprops", "/metrics", "/info", "/loggers")
                .forEach(path -> api.get("/actuator" + path).problem(404));
    }

    @Test
    void countsWithoutACallersText() {
        double assigned = api.metric("allot_assign_seconds_count{strategy=\"roundrobin\"}");
        double refused = api.metric("allot_refusals_total{reason=\"not-found\"}");
        api.assign(
                        Api.json(
                                "{'groupId': 'secret', 'strategy': 'Round-Robin', 'topics': [{'name': 'secret', 'partitions': 3}], 'members': [{'id': 'secret'}]}"))
                .ok();
        api.get("/groups/secret").ok();
        api.get("/secret").problem(404);
        api.send(api.request("/strategies").method("secret", HttpRequest.BodyPublishers.noBody()))
                .problem(405);

        assertThat(api.metric("allot_assign_seconds_count{strategy=\"roundrobin\"}"))
                .isEqualTo(assigned + 1);
        assertThat(api.metric("allot_refusals_total{reason=\"not-found\"}")).isEqualTo(refused + 1);
        assertThat(api.get("/actuator/prometheus").text())
                .contains(
                        "allot_group_members_bucket",
                        "allot_group_partitions_bucket",
                        "allot_moved_partitions_sum",
                        "allot_history_size_bytes")
                .doesNotContain("secret", "Round-Robin", "http_server_requests_active");
    }

    @Test
    void compressesForCallersThatAcceptIt() throws IOException {
        HttpResponse<InputStream> response = api.send(
                api.request("/v3/api-docs").header("Accept-Encoding", "gzip"),
                HttpResponse.BodyHandlers.ofInputStream());

        assertThat(Api.JSON.readTree(new GZIPInputStream(response.body())).has("paths"))
                .isTrue();
    }

    @Test
    void allowsNoOtherOrigin() {
        Api.Reply preflight = api.send(api.request("/assignments")
                .method("OPTIONS", HttpRequest.BodyPublishers.noBody())
                .header("Origin", "http://elsewhere.test")
                .header("Access-Control-Request-Method", "POST"));

        assertThat(preflight.header("Access-Control-Allow-Origin")).isEmpty();
    }

    @Test
    void theImagesTrainingRunGetsAnAnswerToEveryCall() throws IOException {
        try (TestService service = TestService.start()) {
            AotTraining.play(service.api().base(), Duration.ZERO);

            assertThat(service.api().get("/actuator/prometheus").text())
                    .contains("uri=\"/simulations\"", "uri=\"/imports\"");
        }
    }
}
