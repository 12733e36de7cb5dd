package dev.allot.api.http;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.testing.Api;
import dev.allot.testing.Docs;
import dev.allot.testing.Server;
import dev.allot.testing.TestService;
import java.io.IOException;
import java.net.URI;
import org.junit.jupiter.api.Test;

class GatewayTest {
    @Test
    void everyLinkWorksUnderAPathPrefix() throws IOException {
        try (Server nginx = Docs.gateway(TestService.shared())) {
            Api gateway = nginx.api();
            URI page = URI.create(gateway.base())
                    .resolve(gateway.get("/allot/swagger-ui.html").header("Location"));
            assertThat(page).hasToString(gateway.base() + "/allot/swagger-ui/index.html");
            assertThat(gateway.get(page.getPath()).text()).contains("swagger-initializer.js");
            assertThat(gateway.get("/allot/swagger-ui/swagger-initializer.js").text())
                    .contains("\"/allot/v3/api-docs/swagger-config\"")
                    .doesNotContain("petstore");

            String document = gateway.get("/allot/v3/api-docs/swagger-config")
                    .ok()
                    .get("url")
                    .asString();
            Api server = new Api(gateway.get(document).ok().at("/servers/0/url").asString());
            assertThat(server.base()).isEqualTo(gateway.base() + "/allot");

            server.assign(Api.json("{'groupId': 'team/a b', 'topics': [], 'members': []}"))
                    .ok();
            assertThat(server.get("/groups/team%2Fa%20b").ok().get("groupId").asString())
                    .isEqualTo("team/a b");
            assertThat(gateway.raw("GET /allot/strategies", "Host: gateway.test"))
                    .startsWith("HTTP/1.1 200");
            assertThat(gateway.get("/allot/actuator/prometheus").status()).isEqualTo(404);
            gateway.get("/allot/actuator;x/prometheus").problem(400);
            assertThat(TestService.shared()
                            .get("/swagger-ui/swagger-initializer.js")
                            .text())
                    .doesNotContain("/allot/");
        }
    }
}
