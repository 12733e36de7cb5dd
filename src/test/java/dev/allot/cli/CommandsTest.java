package dev.allot.cli;

import static dev.allot.testing.Api.json;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.testing.Api;
import dev.allot.testing.Server;
import dev.allot.testing.TestService;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class CommandsTest {
    private static final String HOT_KEYS = "src/test/resources/advice/hot-keys.txt";

    private final Api api = TestService.shared();

    private record Run(int status, String out, String err) {}

    private static Run run(byte[] input, boolean colour, String... args) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        int status = Commands.run(
                new Terminal(new ByteArrayInputStream(input), new PrintWriter(out), new PrintWriter(err), colour),
                args);
        return new Run(status, out.toString(), err.toString());
    }

    private static Run run(Object input, String line) {
        return run(input.toString().getBytes(UTF_8), false, line.split(" ", -1));
    }

    private static String text(String file) throws IOException {
        return Files.readString(Path.of(file));
    }

    @Test
    void jsonIsWhatTheHttpCallAnswers() {
        Map.of("assign", "/assignments", "compare", "/comparisons", "simulate", "/simulations", "size", "/sizings")
                .forEach((command, path) -> Api.JSON
                        .readTree(Path.of("src/main/resources/static/examples", command + ".json"))
                        .forEach(example -> {
                            ObjectNode request = ((ObjectNode) example.get("request")).without("groupId");
                            assertThat(Api.JSON.readTree(run(request, command + " --json").out))
                                    .as("%s", example.get("name"))
                                    .isEqualTo(api.post(path, request).ok());
                        }));
    }

    @Test
    void aPasteGetsItsFindingsATableAndTheSteps() throws IOException {
        Run piped = run(text(HOT_KEYS), "compare");

        assertThat(piped.status).isZero();
        assertThat(piped.err).isEmpty();
        assertThat(piped.out)
                .containsSubsequence(
                        "depot: 3 members",
                        "129,319",
                        "uneven-load",
                        "Switch to allot-weighted",
                        "1.",
                        "partition.assignment.strategy=",
                        "Strategies")
                .doesNotContain("\033");
        assertThat(run(new byte[0], true, "compare", HOT_KEYS).out.replaceAll("\033\\[[\\d;]+m", ""))
                .isEqualTo(piped.out);
        assertThat(run(new byte[0], true, "compare", HOT_KEYS).out).contains("\033[");
    }

    @Test
    void readingsMayComeInFilesOfTheirOwnEncodings(@TempDir Path folder) throws IOException {
        String text = text(HOT_KEYS);
        int second = text.indexOf("GROUP", text.indexOf("GROUP") + 1);
        Path one = Files.writeString(
                folder.resolve("one"),
                "\uFEFF" + text.substring(0, second).strip().replace("\n", "\r\n"),
                StandardCharsets.UTF_16LE);
        Path two = Files.writeString(folder.resolve("two"), text.substring(second));

        assertThat(run(new byte[0], false, "compare", two.toString(), one.toString()))
                .isEqualTo(run(text, "compare"));
    }

    @Test
    void eachGroupOfAPasteIsShownOrOneIsPicked() throws IOException {
        String both = text(HOT_KEYS)
                + text("src/test/resources/advice/healthy-busy.txt").replace("depot ", "yard2 ");

        assertThat(run(both, "compare").out).containsSubsequence("depot:", "Switch", "yard2:", "Change nothing");
        assertThat(run(both, "compare --fail-on any").status).isEqualTo(1);
        assertThat(run(both, "compare --fail-on any --group yard2").status).isZero();
        assertThat(run(both, "assign --json").err).contains("--group");
    }

    @Test
    void aPasteOfSeveralGroupsBeginsWithASummaryWorstFirst() throws IOException {
        String both = text("src/test/resources/advice/healthy-busy.txt").replace("depot ", "a-yard ") + text(HOT_KEYS);

        String summary = run(both, "compare --all-groups --sample 60s").out;
        assertThat(summary.lines()).hasSize(4);
        assertThat(summary)
                .containsSubsequence(
                        "2 groups: 1 critical, 1 healthy",
                        "arrive/s",
                        "depot",
                        "critical",
                        "uneven-load",
                        "a-yard",
                        "healthy");
        assertThat(run(both, "compare --sample 60s").out).startsWith(summary);
        assertThat(run(both, "compare --all-groups --fail-on uneven-load").status)
                .isOne();
        assertThat(run(both, "compare --all-groups --group depot").status).isEqualTo(2);
        JsonNode json = Api.JSON.readTree(run(both, "compare --json").out);
        assertThat(json.get("groups").findValuesAsString("groupId")).containsExactly("depot", "a-yard");
        assertThat(json.at("/comparisons/depot"))
                .isEqualTo(Api.JSON.readTree(run(both, "compare --json --group depot").out));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            1 | uneven-load        | compare --fail-on Uneven-Load,backlog
            0 | uneven-load        | compare --fail-on backlog
            0 | 2 moved            | assign --strategy weighted --max-moves 2
            0 | Under cooperative  | assign
            0 | Under weighted     | assign --strategy allot-weighted
            0 | between the readings for each | size --target-load 50000
            0 | A deploy           | simulate --strategy sticky,range --down 5s --max-surge 2
            0 | takes 5 members    | size --target-load 50000
            0 | starts the service | --help
            2 | uneven-counts      | compare --fail-on uneven
            2 | roundrobin         | assign --strategy best
            2 | --target-load      | size --target-load 0
            2 | no file missing    | compare missing
            2 | It has: depot      | compare --group other
            0 | records a second   | compare --sample 60s
            0 | a second for each  | size --sample 60s --target-rate 900
            2 | sampleSeconds      | size --target-rate 900
            2 | --bootstrap-server | compare --timeout 15
            2 | such as 15s        | compare --sample soon
            2 | needs --group      | compare --bootstrap-server 127.0.0.1:1
            2 | --help             | compar
            """)
    void exitsAsDocumented(int status, String says, String line) throws IOException {
        Run run = run(text(HOT_KEYS), line);

        assertThat(run.status).isEqualTo(status);
        assertThat(status == 2 ? run.err : run.out).contains(says);
        assertThat(status == 2 ? run.out : run.err).isEmpty();
    }

    @Test
    void aClusterThatCannotBeReadIsNoFinding() {
        Run run = run(
                "", "compare --fail-on any --timeout 200 --group g --bootstrap-server 127.0.0.1:" + Server.freePort());

        assertThat(run.status).isEqualTo(3);
        assertThat(run.err).contains("200 ms", "--timeout");
    }

    @Test
    void runningOutOfMemoryIsOneLineAndNoFinding() {
        StringWriter err = new StringWriter();
        InputStream tooLarge = new ByteArrayInputStream(new byte[0]) {
            @Override
            public byte[] readNBytes(int count) {
                throw new OutOfMemoryError();
            }
        };
        Terminal terminal = new Terminal(tooLarge, new PrintWriter(new StringWriter()), new PrintWriter(err), false);

        assertThat(Commands.run(terminal, "compare", "--fail-on", "any")).isEqualTo(3);
        assertThat(err.toString().lines()).singleElement().asString().contains("out of memory");
    }

    @Test
    void badJsonGetsTheApisFaultsAndUsersTextStaysText() {
        assertThat(run("{\"\\u001b[2J\": 1, \"topics\": [], \"topics\": []}", "compare").err)
                .contains("no such field", "appears twice", "/members")
                .doesNotContain("\033");
        assertThat(run("{\"topics\": [", "assign --strategy sticky").err).contains("ends too early");
        assertThat(run("", "compare").status).isEqualTo(2);
        assertThat(run(json("{'topics': [], 'members': [{'id': '%%s @|red x|@ \u202E'}]}"), "assign").out)
                .contains("%s @|red x|@ \uFFFD");
    }

    private static ObjectNode largeGroup() {
        ObjectNode request = json("{'topics': [{'name': 't', 'partitions': 2400}]}");
        IntStream.range(0, 120)
                .forEach(member ->
                        request.withArrayProperty("members").addObject().put("id", "pod-" + member));
        return request;
    }

    @Test
    void aLongTableKeepsItsEnds() {
        ObjectNode request = largeGroup();

        assertThat(run(request, "assign").out.lines().filter(line -> line.contains("pod-")))
                .hasSize(12);
        assertThat(run(request, "assign --verbose").out.lines().filter(line -> line.contains("pod-")))
                .hasSize(120);
    }

    @Test
    void whatIsAssumedOrAskedForIsShown() {
        ObjectNode request = largeGroup();

        assertThat(run(request, "size --target-load 15").out)
                .containsPattern("(?m)^ +120 +20 ")
                .containsPattern("(?m)^ +160 +15 ")
                .contains("15 partitions for each takes 160 members");
        assertThat(run(request, "size --target-load 0.5").out).contains("2399 more");
        assertThat(run(request, "assign").out).contains("Choose with --strategy");
        assertThat(run(request, "assign --strategy range").out).doesNotContain("Choose with --strategy");
    }

    @Test
    void settingsAloneStartTheService() {
        assertThat(Commands.areAskedFor()).isFalse();
        assertThat(Commands.areAskedFor("--server.port=1", "--debug", "--allot.history.store=redis"))
                .isFalse();
        assertThat(Commands.areAskedFor("--help")).isTrue();
        assertThat(Commands.areAskedFor("compare", "--group=g")).isTrue();
    }
}
