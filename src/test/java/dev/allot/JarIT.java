package dev.allot;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.bench.Shape;
import dev.allot.core.group.Group;
import dev.allot.core.strategy.RoundRobinStrategy;
import dev.allot.rebalance.Cases;
import dev.allot.testing.Api;
import dev.allot.testing.Docs;
import dev.allot.testing.Requests;
import dev.allot.testing.Server;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The built jar, as a new user meets it. */
class JarIT {
    private static Server jar;

    @BeforeAll
    static void start() throws IOException {
        jar = Server.jar();
    }

    @AfterAll
    static void stop() {
        jar.close();
    }

    @Test
    void answersEveryCase() throws IOException {
        Cases.all().forEach(example -> Cases.check(jar.api(), example));
    }

    @Test
    void answersTheReadmesExampleAsShown() throws IOException {
        String curl = Docs.blocks("README.md", "sh").stream()
                .filter(block -> block.contains("/assignments"))
                .findFirst()
                .orElseThrow();
        String body = curl.substring(curl.indexOf("'{") + 1, curl.lastIndexOf("}'") + 1);

        assertThat(jar.api().assign(body).ok())
                .isEqualTo(Api.JSON.readTree(Docs.blocks("README.md", "json").get(0)));
    }

    @Test
    void aGeneratedJavaClientWorks(@TempDir Path folder) throws IOException, InterruptedException {
        run(
                "-jar",
                "target/test-tools/openapi-generator-cli.jar",
                "generate",
                "-i",
                "openapi/allot.json",
                "-o",
                folder.toString(),
                "-g",
                "java",
                "--library",
                "native",
                "-p",
                "useJakartaEe=true,openApiNullable=false",
                "--global-property",
                "apis,models,supportingFiles,apiTests=false,modelTests=false,apiDocs=false,modelDocs=false");
        String classPath = System.getProperty("java.class.path");
        Path sources = folder.resolve("src/main/java");
        assertThat(ToolProvider.getSystemJavaCompiler()
                        .run(
                                null,
                                null,
                                null,
                                "-proc:none",
                                "-nowarn",
                                "-cp",
                                classPath,
                                "-sourcepath",
                                sources.toString(),
                                "-d",
                                folder.toString(),
                                "src/test/resources/client/UseTheClient.java"))
                .isZero();

        assertThat(run(
                                "-cp",
                                folder + File.pathSeparator + classPath,
                                "UseTheClient",
                                jar.api().base(),
                                Files.readString(Path.of("src/test/resources/advice/hot-keys.txt")))
                        .lines())
                .containsExactly("1", "2", "request", "switch", "spread");
    }

    /** Runs Java, and gives what it printed. */
    private static String run(String... arguments) throws IOException, InterruptedException {
        Process process = new ProcessBuilder(
                        Stream.concat(Stream.of(Server.java(), "-XX:TieredStopAtLevel=1"), Stream.of(arguments))
                                .toList())
                .redirectErrorStream(true)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as(output).isZero();
        return output;
    }

    @Test
    void assignsAMillionPartitionsWithinItsHeap() {
        Group group = Shape.SAME_1M.fresh();
        Group smaller = Group.of(group.topics(), group.members().subList(0, 1960));
        ObjectNode request = Requests.of(
                group,
                "cooperative-sticky",
                new RoundRobinStrategy().assign(smaller).toHoldings());

        assertThat(jar.api()
                        .assign(request.put("groupId", "large"))
                        .ok()
                        .at("/metrics/migration/moved")
                        .asInt())
                .isEqualTo(40 * 500);
    }

    @Test
    void theCommandLineReadsAPipeAndPrintsNothingElse() throws IOException, InterruptedException {
        Path paste = Path.of("src/test/resources/advice/hot-keys.txt");
        Process process = new ProcessBuilder(
                        Server.java(), "-jar", "target/allot.jar", "compare", "--json", "--fail-on", "uneven-load")
                .redirectInput(paste.toFile())
                .redirectErrorStream(true)
                .start();
        JsonNode request =
                jar.api().post("/imports", Files.readString(paste)).ok().at("/groups/0/request");

        assertThat(Api.JSON.readTree(process.getInputStream().readAllBytes()))
                .isEqualTo(jar.api().post("/comparisons", request).ok());
        assertThat(process.waitFor()).isEqualTo(1);
    }
}
