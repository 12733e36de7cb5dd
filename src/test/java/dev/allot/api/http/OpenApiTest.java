package dev.allot.api.http;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.testing.Api;
import dev.allot.testing.TestService;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class OpenApiTest {
    private static final Path FILE = Path.of("openapi/allot.json");

    private final Api api = TestService.shared();
    private final JsonNode document = api.send(api.request("/v3/api-docs").header("X-Forwarded-Host", "localhost:8080"))
            .ok();

    @Test
    void theCommittedDocumentIsCurrent() throws IOException {
        if (Boolean.getBoolean("openapi.refresh")) {
            Files.writeString(FILE, document.toPrettyString() + "\n");
        }

        assertThat(Api.JSON.readTree(FILE))
                .as("Refresh it: ./mvnw test -Dtest=OpenApiTest -Dopenapi.refresh=true")
                .isEqualTo(document);
    }

    @Test
    void describesEveryOperationAndField() {
        List<JsonNode> parts = new ArrayList<>();
        document.get("paths")
                .forEach(path -> path.forEach(operation -> {
                    parts.add(operation);
                    operation.path("parameters").forEach(parts::add);
                }));
        document.at("/components/schemas").forEach(schema -> {
            parts.add(schema);
            schema.get("properties").forEach(parts::add);
        });

        assertThat(parts)
                .hasSizeGreaterThan(100)
                .allSatisfy(part -> assertThat(part.path("description").asString())
                        .as("%s", part)
                        .isNotBlank());
        assertThat(document.findValuesAsString("$ref"))
                .allSatisfy(reference -> assertThat(document.at(reference.substring(1)))
                        .as(reference)
                        .isNotEmpty());
    }

    @Test
    void everyExampleRunsAsItIs() {
        document.get("paths")
                .forEachEntry((path, operations) -> operations
                        .at("/post/requestBody/content")
                        .forEach(body -> {
                            assertThat(body.path("examples")).as(path).isNotEmpty();
                            body.get("examples")
                                    .forEach(example -> api.post(
                                                    path,
                                                    example.get("value").isString()
                                                            ? example.get("value")
                                                                    .asString()
                                                            : example.get("value"))
                                            .ok());
                        }));
    }

    @Test
    void theExamplesOfHistoryRunFromTopToBottom() {
        api.assign(document.at(
                        "/paths/~1assignments/post/requestBody/content/application~1json/examples/scale-out/value"))
                .ok();
        document.get("paths")
                .forEachEntry((path, operations) -> operations.forEachEntry((method, operation) -> {
                    if (path.startsWith("/groups")) {
                        String url = path;
                        for (JsonNode parameter : operation.path("parameters")) {
                            url = url.replace(
                                    "{" + parameter.get("name").asString() + "}",
                                    parameter.path("example").asString(""));
                        }
                        assertThat((method.equals("get") ? api.get(url) : api.delete(url)).status())
                                .as(url)
                                .isLessThan(300);
                    }
                }));
    }

    @Test
    void showsTheConstraints() {
        JsonNode schemas = document.at("/components/schemas");

        assertThat(schemas.at("/Topic/properties/partitions/minimum").asInt()).isEqualTo(1);
        assertThat(schemas.at("/GroupMember/properties/id/maxLength").asInt()).isEqualTo(255);
        assertThat(schemas.at("/GroupMember/properties/capacity/maximum").asDouble())
                .isEqualTo(1e100);
        assertThat(schemas.at("/SimulationRequest/required").toString()).contains("topics", "members");
    }
}
