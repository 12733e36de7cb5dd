package dev.allot.diagnose.imports;

import static dev.allot.diagnose.imports.Imports.HEADER;
import static dev.allot.diagnose.imports.Imports.id;
import static dev.allot.diagnose.imports.Imports.numbers;
import static dev.allot.diagnose.imports.Imports.onlyGroup;
import static dev.allot.diagnose.imports.Imports.owner;
import static dev.allot.diagnose.imports.Imports.refusal;
import static dev.allot.diagnose.imports.Imports.send;
import static dev.allot.diagnose.imports.Imports.shares;
import static dev.allot.diagnose.imports.Imports.warnings;
import static dev.allot.testing.Api.json;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.testing.Api;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** Output as people paste it: each kind in src/test/resources/pastes, and seeded variations. */
class PastesTest {
    private static final Path FOLDER = Path.of("src/test/resources/pastes");
    private static final JsonNode CASES =
            Api.JSON.readTree(FOLDER.resolve("expected.json")).get("cases");

    private static final List<UnaryOperator<String>> MANGLINGS = List.of(
            text -> text.replaceAll("(?m)^", "# "),
            text -> text.replaceAll("(?m)^", "// "),
            text -> text.replaceAll("(?m)^", "> > "),
            text -> text.replaceAll("(?m)^(.+)$", "    \"$1\","),
            text -> text.replaceAll("(?m)^(.+)$", "\u001B[1;32m$1\u001B[0m"),
            text -> text.replaceAll("(?m)^(.*\\b900\\b.*)$", "$1  <-- this one"),
            text -> text.replaceAll(" +", " "),
            text -> text.replaceAll("  +", "\t"),
            text -> text + "[...]\n",
            text -> "Here it is:\n```\n" + text + "```\nWhy?\n");

    static Stream<String> names() {
        return CASES.propertyNames().stream();
    }

    /** In one of the ways that an editor or a shell saves text. */
    private static Api.Reply save(String text, Random random) {
        String lines = random.nextBoolean() ? text : text.replace("\n", "\r\n");
        return switch (random.nextInt(5)) {
            case 0 -> send(("\uFEFF" + lines).getBytes(UTF_8), "text/plain");
            case 1 -> send(("\uFEFF" + lines).getBytes(UTF_16LE), "text/plain; charset=utf-8");
            case 2 -> send(("\uFEFF" + lines).getBytes(UTF_16BE), "application/octet-stream");
            case 3 -> send(lines.getBytes(UTF_16LE), "text/plain; charset=UTF-16LE");
            default -> send(lines);
        };
    }

    @ParameterizedTest
    @MethodSource("names")
    void isReadAsExpectedHoweverItIsPasted(String name) throws IOException {
        byte[] bytes = Files.readAllBytes(FOLDER.resolve(name));
        Api.Reply asItIs = send(bytes, "text/plain");
        assertThat(asItIs.status()).isEqualTo(CASES.get(name).has("partitions") ? 200 : 400);
        check(CASES.get(name), asItIs);

        String text = name.contains("utf16")
                ? new String(bytes, UTF_16LE).substring(1).replace("\r", "")
                : new String(bytes, UTF_8);
        Random random = new Random(name.hashCode());
        MANGLINGS.forEach(mangle -> check(CASES.get(name), save(mangle.apply(text), random)));
    }

    private static void check(JsonNode expected, Api.Reply reply) {
        if (expected.has("refusalNames") && reply.status() != 200) {
            assertThat(refusal(reply)).contains(expected.get("refusalNames").asString());
            return;
        }
        JsonNode group = onlyGroup(reply);
        JsonNode request = group.get("request");
        assertThat(request.get("topics")).hasSize(1);
        assertThat(request.at("/topics/0/partitions")).isEqualTo(expected.get("partitions"));
        for (String figures : List.of("lag", "weights", "consumed")) {
            assertThat(numbers(request.at("/topics/0/" + figures))).isEqualTo(numbers(expected.path(figures)));
        }
        assertThat(shares(request))
                .containsExactlyInAnyOrderElementsOf(expected.get("shares")
                        .valueStream()
                        .map(Imports::numbers)
                        .toList());
        assertThat(request.findValues("instanceId")).containsExactlyInAnyOrderElementsOf(expected.path("instanceIds"));
        assertThat(request.at("/running/assignor")).isEqualTo(expected.path("assignor"));
        assertThat(warnings(group).contains("rebalancing"))
                .isEqualTo(expected.path("warning").asString("").equals("rebalancing"));
    }

    @Test
    void columnsMayBeCutReorderedAndPartedInAnyWay() {
        List<String> titles = List.of(HEADER.strip().split(" "));
        List<Function<List<String>, String>> layouts = List.of(
                cells -> String.join(" ", cells),
                cells -> String.join("\t", cells),
                cells -> cells.stream().map("%-90s"::formatted).collect(joining()),
                cells -> "| " + String.join(" | ", cells) + " |",
                cells -> String.join(", ", cells),
                cells -> "\"" + String.join("\";\"", cells) + "\"");
        for (int seed = 0; seed < 120; seed++) {
            Random random = new Random(seed);
            int members = seed % 20 == 0 ? 120 : 1 + random.nextInt(5);
            String client = List.of("app", "rdkafka", "main@pod (github.com/segmentio/kafka-go)")
                    .get(random.nextInt(3));
            List<Integer> columns =
                    new ArrayList<>(IntStream.range(0, 9).boxed().toList());
            columns.remove(random.nextInt(3, 6));
            Stream.of(0, 7, 8).filter(column -> random.nextInt(3) == 0).forEach(columns::remove);
            // Without a client id beside it, nothing says where an id with spaces begins.
            String clientId = columns.contains(8) ? client : "app";
            Collections.shuffle(columns, random);
            List<List<String>> table = new ArrayList<>(List.of(titles));
            List<Long> lags = random.longs(2L * members, 0, 10_000).boxed().toList();
            for (int partition = 0; partition < lags.size(); partition++) {
                int member = partition / 2;
                table.add(List.of(
                        "g",
                        "t",
                        "" + partition,
                        "50",
                        "" + (50 + lags.get(partition)),
                        "" + lags.get(partition),
                        id(clientId, member),
                        "/10.0.0." + member,
                        clientId));
            }
            String text = table.stream()
                    .map(row -> columns.stream().map(row::get).toList())
                    .map(layouts.get(seed % layouts.size()))
                    .collect(joining("\n"));

            JsonNode request = onlyGroup(save(text, random)).get("request");

            assertThat(numbers(request.at("/topics/0/lag"))).as(text).isEqualTo(lags);
            assertThat(request.get("members")).as(text).hasSize(members);
            for (int member = 0; member < members; member++) {
                assertThat(numbers(request.get("previous")
                                .path(id(clientId, member))
                                .path("t")))
                        .as(text)
                        .containsExactly(2L * member, 2L * member + 1);
            }
            assertThat(request.findValues("instanceId")).as(text).isEmpty();
            assertThat(request.findValuesAsString("clientId"))
                    .as(text)
                    .isEqualTo(Collections.nCopies(columns.contains(8) ? members : 0, clientId));
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "GROUP, TOPIC, PARTITION, CURRENT OFFSET, LOG END OFFSET, LAG, OWNER\ng, t, 0, 5, 9, 4, app_/10.0.0.1",
                "Group Topic Pid Offset logSize Lag Owner\ng t 0 5 9 4 g_box-17-0",
                "GROUP  TOPIC  PARTITION  LAG  LAG %  COMMITTED OFFSET  LATEST OFFSET  CONSUMER ID\ng t 0 4 0.44 5 9 app",
                "| **Group** | **Topic** | **Partition** | **Lag** | **Consumer** | **Host** |\n|-|-|-|-|-|-|\n| g | `t` | 0 | 4 | | box |",
                "kafka-1 | GROUP TOPIC PARTITION LAG CONSUMER-ID\nkafka-1 | g t 0 4 app",
                "#GROUP TOPIC PARTITION LAG CONSUMER-ID\n#g t 0 4 app"
            })
    void readsOtherToolsTitlesAndMargins(String text) {
        JsonNode group = onlyGroup(text);

        assertThat(group.get("groupId").asString()).isEqualTo("g");
        assertThat(group.at("/request/topics")).containsExactly(json("{'name': 't', 'partitions': 1, 'lag': [4.0]}"));
        assertThat(shares(group.get("request"))).containsExactly(List.of(0L));
    }

    @Test
    void rocketMqsQueuesOfSeveralBrokersAreOneTopic() {
        String table = """
                #Topic  #Broker Name  #QID  #Broker Offset  #Consumer Offset  #Client IP  #Diff  #Inflight  #LastTime
                t       east          0     9               8                 10.0.0.1    1      0          N/A
                t       west          0     9               7                 N/A         2      0          2030-01-02 03:04:05
                t       west          1     9               6                 10.0.0.2    3      0          2030-01-02 03:04:05

                Consume TPS: 0.00
                Diff Total: 6
                """;
        JsonNode group = onlyGroup("$ mqadmin consumerProgress -n ns:9876 -g g -s true\n" + table);

        assertThat(group.get("groupId").asString()).isEqualTo("g");
        assertThat(numbers(group.at("/request/topics/0/lag"))).containsExactly(1L, 2L, 3L);
        assertThat(group.at("/request/previous")).isEqualTo(json("{'10.0.0.1': {'t': [0]}, '10.0.0.2': {'t': [2]}}"));
        assertThat(onlyGroup(table.replaceAll("#Client IP|10\\.0\\.0\\.\\d|N/A(?= )", ""))
                        .get("warnings")
                        .toString())
                .contains("-s true");
    }

    @Test
    void dotsEarnAWarningAndAMissingColumnIsNamed() {
        String row = "g t 0 1 1 0 " + owner("app", 1) + "\n";

        assertThat(warnings(onlyGroup(HEADER + row + "…\n"))).contains("rows-left-out");
        assertThat(warnings(onlyGroup(HEADER + "...\n" + row))).contains("rows-left-out");
        assertThat(warnings(onlyGroup(HEADER + row.replace("t 0", "t 2")))).contains("rows-left-out");
        assertThat(warnings(onlyGroup("...\n" + HEADER + row))).doesNotContain("rows-left-out");
        assertThat(refusal(send(HEADER.replace("TOPIC ", "") + row.replace(" t ", " "))))
                .contains("Line 1", "no TOPIC column");
    }

    @Test
    void aCharsetIsHonouredAndNeverGuessed() {
        String text = HEADER + "g t 0 1 1 0 " + owner("büro", 1);

        assertThat(onlyGroup(send(text.getBytes(ISO_8859_1), "text/plain; charset=latin1")))
                .isEqualTo(onlyGroup(text));
        assertThat(refusal(send(text.getBytes(ISO_8859_1), "text/plain"))).contains("Line 2", "charset");
        assertThat(refusal(send(text.getBytes(UTF_16LE), "text/plain"))).contains("charset");
        assertThat(refusal(send(text.getBytes(UTF_8), "text/plain; charset=runes")))
                .contains("charset");
    }

    /** Anything worse than linear would meet the deadline, and get a 503. */
    @ParameterizedTest
    @ValueSource(
            strings = {" ", "1 ", "a", "/", "\"", ",", "|", "t(0), ", "Topic:a ", "-", "Consumer group ", "\u001B["})
    void aHugeLineIsRefusedOrIgnored(String piece) {
        for (String header : List.of(
                HEADER, "GROUP ASSIGNMENT CLIENT-ID ERROR MEMBER-ID INSTANCE-ID HOST\n", "TOPIC|PARTITION|HOST\n")) {
            assertThat(send(header + "g " + piece.repeat(100_000 / piece.length()) + "x")
                            .status())
                    .isEqualTo(400);
        }
    }
}
