package dev.allot.cluster.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.testing.Api;
import dev.allot.testing.Server;
import dev.allot.testing.TestService;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import tools.jackson.databind.JsonNode;

@ExtendWith(OutputCaptureExtension.class)
class UnreachableClusterTest {
    @Test
    void noClusterIsConfiguredByDefaultAndARequestCannotNameOne() {
        assertThat(TestService.shared().get("/clusters").ok().get("items")).isEmpty();
        TestService.shared()
                .get("/clusters/127.0.0.1:" + Server.freePort() + "/groups")
                .problem(404);
    }

    @Test
    void isAClearErrorThatShowsNoPropertyAndOnlyTheLogHasTheAddress(CapturedOutput log) {
        String address = "127.0.0.1:" + Server.freePort();
        try (TestService service = TestService.start(
                "logging.level.root=info",
                "allot.limits.cluster-timeout=1s",
                "allot.clusters.down.bootstrap.servers=" + address,
                "allot.clusters.garbled.bootstrap.servers=" + address,
                "allot.clusters.garbled.security.protocol=SASL_PLAINTEXT",
                "allot.clusters.garbled.sasl.jaas.config=hunter2 hunter2;")) {
            assertThat(service.api().get("/clusters").ok())
                    .isEqualTo(Api.json("{'items': [{'name': 'down'}, {'name': 'garbled'}]}"));
            for (String path :
                    List.of("/clusters/down/groups", "/clusters/down/groups/g", "/clusters/garbled/groups")) {
                JsonNode problem = service.api().get(path).problem(503);
                assertThat(problem.get("type").asString()).endsWith("cluster-unavailable");
                assertThat(problem.toString()).doesNotContain(address, "hunter2");
            }
        }
        assertThat(log.getAll())
                .contains(address + " refuses connections", "allot.clusters.down.bootstrap.servers")
                .doesNotContain("hunter2");
    }
}
