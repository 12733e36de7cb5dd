package dev.allot;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.assign.assignments.Cases;
import dev.allot.bench.Shape;
import dev.allot.core.group.Group;
import dev.allot.core.strategy.RoundRobinStrategy;
import dev.allot.testing.Api;
import dev.allot.testing.Docs;
import dev.allot.testing.Requests;
import dev.allot.testing.Server;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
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

    /** A block of commands that is followed at once by a block of text must print that text. */
    @ParameterizedTest
    @ValueSource(strings = {"api", "advice", "imports", "what-if"})
    void theManualsCommandsPrintWhatItShows(String page) throws IOException, InterruptedException {
        Server.program("jq");
        List<MatchResult> examples = Pattern.compile("```sh\\n([^`]*)```\\n\\n```text\\n([^`]*)```")
                .matcher(Files.readString(Path.of("docs", page + ".md")))
                .results()
                .toList();

        assertThat(examples).isNotEmpty();
        for (MatchResult example : examples) {
            String commands =
                    example.group(1).replace("localhost:8080", jar.api().base());
            assertThat(output(List.of("sh", "-c", commands))).contains(example.group(2));
        }
    }

    @Test
    void theManualIsServedAsText() {
        assertThat(jar.api().get("/docs/self-balancing.md").header("Content-Type"))
                .startsWith("text/plain");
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
        return output(Stream.concat(Stream.of(Server.java(), "-XX:TieredStopAtLevel=1"), Stream.of(arguments))
                .toList());
    }

    private static String output(List<String> command) throws IOException, InterruptedException {
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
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
