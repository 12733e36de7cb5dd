package dev.allot.diagnose.imports;

import static dev.allot.diagnose.imports.Imports.onlyGroup;
import static dev.allot.diagnose.imports.Imports.send;
import static dev.allot.testing.Api.json;
import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.testing.Api;
import dev.allot.testing.TestService;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class ToolOutputTest {
    private static final String A = "app-11111111-2222-3333-4444-555555555555";
    private static final String POD = "pod-66666666-2222-3333-4444-555555555555";
    private static final String OFFSETS_HEADER = Imports.HEADER;
    private static final String MEMBERS_HEADER =
            "GROUP CONSUMER-ID GROUP-INSTANCE-ID HOST CLIENT-ID #PARTITIONS ASSIGNMENT\n";

    private final Api api = TestService.shared();

    private static String sample(String name) throws IOException {
        return Files.readString(Path.of("src/test/resources/describe-output", name + ".txt"));
    }

    @Test
    void readsTheOffsetsViewSoThatRangeMovesNothing() throws IOException {
        JsonNode billing = onlyGroup(sample("offsets-classic"));

        assertThat(billing.get("groupId").asString()).isEqualTo("billing");
        assertThat(billing.at("/request/topics/0"))
                .isEqualTo(json("{'name': 'orders', 'partitions': 6, 'lag': [900.0, 40.0, 10.0, 350.0, 0.0, 5.0]}"));
        assertThat(billing.findValuesAsString("instanceId")).containsExactly("pod-0", "pod-1");
        assertThat(billing.findValuesAsString("code"))
                .containsExactly(
                        "idle-members-missing",
                        "assumed-static-members",
                        "inferred-running",
                        "assumed-subscriptions",
                        "partition-counts-lower-bound");
        assertThat(api.assign(billing.get("request")).ok().at("/metrics/migration"))
                .isEqualTo(json("{'kept': 9, 'moved': 0, 'inherited': 0, 'fresh': 0, 'paused': 9}"));
    }

    @ParameterizedTest
    @CsvSource({"offsets-classic, members-verbose-classic", "offsets-verbose-kip848, members-verbose-kip848"})
    void bothViewsAgreeAndCombineInAnyOrder(String offsets, String members) throws IOException {
        JsonNode fromOffsets = onlyGroup(sample(offsets)).get("request");
        JsonNode fromMembers = onlyGroup(sample(members)).get("request");
        JsonNode combined = onlyGroup(sample(offsets) + sample("topics") + sample(members) + sample("state"));

        assertThat(fromMembers.get("previous"))
                .isEqualTo(fromOffsets.get("previous"))
                .isNotEmpty();
        assertThat(fromMembers.get("members")).isEqualTo(fromOffsets.get("members"));
        for (String field : List.of("topics", "members", "previous")) {
            assertThat(combined.get("request").get(field)).isEqualTo(fromOffsets.get(field));
        }
        assertThat(combined.findValuesAsString("code")).containsExactly("inferred-running", "assumed-subscriptions");
        assertThat(onlyGroup(sample("state") + sample(members) + sample(offsets) + sample("topics")))
                .isEqualTo(combined);
    }

    @Test
    void readsAllGroupsEvenAStoppedOne() throws IOException {
        JsonNode groups = send(sample("offsets-no-members")
                        + sample("offsets-classic")
                        + sample("offsets-verbose-kip848"))
                .ok()
                .get("groups");

        assertThat(groups.findValuesAsString("groupId")).containsExactly("billing", "search", "stopped");
        assertThat(groups.at("/2/request/members")).isEmpty();
        assertThat(groups.at("/2/request/topics/0/partitions").asInt()).isEqualTo(6);
        assertThat(groups.get(2).findValuesAsString("code")).contains("no-members");
    }

    static Stream<UnaryOperator<String>> manglings() {
        return Stream.of(
                text -> text.replace("\n", "\r\n"),
                text -> "\uFEFF" + text.stripLeading(),
                text -> text.indent(4),
                text -> text.replaceAll("(?m)^", "> "),
                text -> "```" + text.strip() + "```",
                text -> text.replaceAll("[ \t]+", " "),
                text -> text.replaceAll(" +", "\t"),
                text -> text.replace(' ', '\u00A0'),
                text -> text.replace("\n", "\n\n"),
                text -> "Our group, as of 10 past 9:\n```console\n" + text + "```\nAny ideas?\n",
                text ->
                        "dev@box:~$ bin/kafka-consumer-groups.sh --bootstrap-server b:9092 \\\n  --describe --group billing\n"
                                + text + "[dev@box ~]$ \n",
                text -> "SLF4J: no binding\nWarning: Consumer group 'other' is rebalancing.\n" + text
                        + "[2030-01-01 10:00:00,123] WARN node 1 2 at /10.0.0.1 left\n");
    }

    @ParameterizedTest
    @MethodSource("manglings")
    void theWayItWasPastedChangesNothing(UnaryOperator<String> mangle) throws IOException {
        for (String name : List.of(
                "offsets-classic",
                "offsets-verbose-kip848",
                "offsets-no-members",
                "members-verbose-classic",
                "members-verbose-kip848")) {
            for (String text : List.of(sample(name), sample(name) + sample("topics"))) {
                assertThat(onlyGroup(mangle.apply(text))).as(name).isEqualTo(onlyGroup(text));
            }
        }
    }

    @Test
    void readsALastRowThatHasNoLineEnd() throws IOException {
        String offsets = sample("offsets-classic");
        String members = MEMBERS_HEADER + "g " + A + " /10.0.0.1 app 1 t(0)";

        assertThat(onlyGroup(offsets.stripTrailing() + "dev@box:~$ exit")).isEqualTo(onlyGroup(offsets));
        assertThat(onlyGroup(offsets.stripTrailing() + sample("topics")))
                .isEqualTo(onlyGroup(offsets + sample("topics")));
        assertThat(onlyGroup(members + "dev@box:~$ ")).isEqualTo(onlyGroup(members));
    }

    static Stream<String> olderLayouts() {
        return Stream.of(
                // 2.0 to 2.2: no GROUP column.
                "TOPIC PARTITION CURRENT-OFFSET LOG-END-OFFSET LAG CONSUMER-ID HOST CLIENT-ID\nt 0 1 1 0 $A /10.0.0.1 app\nt 1 1 1 0 $A /10.0.0.1 app\nu 0 1 1 0 $A /10.0.0.1 app\n- - - - - $POD /10.0.0.2 app",
                "CONSUMER-ID HOST CLIENT-ID #PARTITIONS ASSIGNMENT\n$A /10.0.0.1 app 3 t(0,1), u(0)\n$POD /10.0.0.2 app 0 -",
                // Up to 2.5 no instance ids, and up to 3.9 one ASSIGNMENT column.
                "GROUP CONSUMER-ID HOST CLIENT-ID #PARTITIONS ASSIGNMENT\ng $A /10.0.0.1 app 3 t(0,1), u(0)\ng $POD /10.0.0.2 app 0 -",
                MEMBERS_HEADER + "g $A /10.0.0.1 app 3 t(1,0), u(0)\ng $POD pod /10.0.0.2 app 0 -",
                // 4.x while protocols are mixed.
                "GROUP CONSUMER-ID HOST CLIENT-ID #PARTITIONS CURRENT-EPOCH CURRENT-ASSIGNMENT TARGET-EPOCH TARGET-ASSIGNMENT UPGRADED\n"
                        + "g $A /10.0.0.1 app 3 4 t:0,1;u:0 5 t:0 false\ng $POD /10.0.0.2 app 0 5 - 5 t:1;u:0 true",
                // Some releases print the assignment without its topics.
                MEMBERS_HEADER + "g $A /10.0.0.1 app 3 (0,1), (0)\ng $POD pod /10.0.0.2 app 0 -\n" + OFFSETS_HEADER
                        + "g t 0 1 1 0 $A /10.0.0.1 app\ng t 1 1 1 0 $A /10.0.0.1 app\ng u 0 1 1 0 $A /10.0.0.1 app",
                // --members alone adds the idle members to the offsets view.
                OFFSETS_HEADER
                        + "g t 0 1 1 0 $A /10.0.0.1 app\ng t 1 1 1 0 $A /10.0.0.1 app\ng u 0 1 1 0 $A /10.0.0.1 app\n"
                        + "GROUP CONSUMER-ID HOST CLIENT-ID #PARTITIONS\ng $A /10.0.0.1 app 3\ng $POD /10.0.0.2 app 0");
    }

    @ParameterizedTest
    @MethodSource("olderLayouts")
    void readsEveryLayout(String layout) {
        JsonNode request =
                onlyGroup(layout.replace("$A", A).replace("$POD", POD)).get("request");

        assertThat(request.get("previous")).isEqualTo(json("{'%s': {'t': [0, 1], 'u': [0]}, '%s': {}}", A, POD));
        assertThat(request.get("members"))
                .containsExactly(
                        json("{'id': '%s', 'host': '10.0.0.1', 'clientId': 'app'}", A),
                        json("{'id': '%s', 'instanceId': 'pod', 'host': '10.0.0.2', 'clientId': 'app'}", POD));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Topic:t\tPartitionCount:3\tReplicationFactor:1\tConfigs:",
                "Topic: t\tPartitionCount: 3\tReplicationFactor: 1\tConfigs: "
            })
    void olderTopicLinesCorrectCountsAndUnusableLagIsZero(String topicLine) {
        JsonNode group = onlyGroup(topicLine + "\nTopic: other PartitionCount: 9\n" + OFFSETS_HEADER
                + "g t 0 9 7 -2 - - -\ng t 1 - 7 - - - -");

        assertThat(group.at("/request/topics"))
                .containsExactly(json("{'name': 't', 'partitions': 3, 'lag': [0.0, 0.0, 0.0]}"));
        assertThat(group.findValuesAsString("message"))
                .anyMatch(message -> message.contains("t-0, t-1, t-2 (3 in all)"));
    }

    @Test
    void readsIdsThatHoldSpaces() {
        String id = "my " + A;
        for (String text : List.of(
                OFFSETS_HEADER + "team 7 t 0 1 1 0 " + id + " /10.0.0.1 my app",
                MEMBERS_HEADER + "team 7 " + id + " /10.0.0.1 my app 1 t(0)")) {
            JsonNode group = onlyGroup(text);
            assertThat(group.get("groupId").asString()).isEqualTo("team 7");
            assertThat(group.at("/request/members"))
                    .containsExactly(json("{'id': '%s', 'host': '10.0.0.1', 'clientId': 'my app'}", id));
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "g t 1 1 1 $A /10.0.0.1 app",
                "g t x 1 1 0 $A /10.0.0.1 app",
                "g t 1 1 1 0 $POD /10.0.0.1",
                "g t 1 1",
                "g t",
                "g t 1 1 1 1 0 $A /10.0.0.1 app",
                "g t 1 1 1 0 $A /10.0.0.1 app g t 2 1 1 0 $A /10.0.0.1 app",
                "g t 1 1 1 0 $A /10.0.0.9 app",
                "h t 1 1 1 0",
                "$Default t 1 1 1 0 $A",
                "2030-01-01 h t 1 1 1 0",
                "g t 0 1 1 0 $POD /10.0.0.1 app",
                "g t 0 1 9 8 $A /10.0.0.1 app",
                "pp\ng t 1 1 1 0 - - -",
                "Topic: t PartitionCount: many"
            })
    void aRowThatCannotBeReadIsRefusedWithItsLine(String row) {
        JsonNode errors = send((OFFSETS_HEADER + "g t 0 1 1 0 $A /10.0.0.1 app\n" + row)
                        .replace("$A", A)
                        .replace("$POD", POD))
                .problem(400)
                .get("errors");

        assertThat(errors.findValuesAsString("line")).containsExactly("3");
        assertThat(errors.at("/0/detail").asString()).startsWith("Line 3: ");
    }

    @Test
    void refusesToGuess() throws IOException {
        assertThat(send(MEMBERS_HEADER + "g " + A + " /10.0.0.1 app 3 t(0,1),")
                        .problem(400)
                        .get("detail")
                        .asString())
                .contains("Line 2", "cut short");
        assertThat(send(MEMBERS_HEADER + "my group odd /10.0.0.1 app 1 t(0)")
                        .problem(400)
                        .get("detail")
                        .asString())
                .contains("Line 2", "several ways");
        assertThat(send(sample("offsets-no-members").replaceAll("GROUP.*", ""))
                        .problem(400)
                        .get("detail")
                        .asString())
                .contains("header");
        assertThat(send(MEMBERS_HEADER + "g " + A + " /10.0.0.1 app 2 (0,1)")
                        .problem(400)
                        .get("detail")
                        .asString())
                .contains("Line 2", "does not name");
        assertThat(send(sample("offsets-classic") + "bill")
                        .problem(400)
                        .get("detail")
                        .asString())
                .contains("Line 12");
        assertThat(send(OFFSETS_HEADER + "0,".repeat(2_000_001))
                        .problem(400)
                        .get("detail")
                        .asString())
                .contains("Line 2", "longer");
        send(OFFSETS_HEADER + "g t 999999999 1 1 0 - - -").problem(413);
    }

    @Test
    void outputWithNoAssignmentNamesTheCommandToRun() throws IOException {
        for (String text : List.of(
                sample("state"),
                sample("no-such-group"),
                sample("topics"),
                "",
                "GROUP CONSUMER-ID HOST CLIENT-ID #PARTITIONS\ng " + A + " /10.0.0.1 app 3")) {
            assertThat(send(text).problem(400).get("detail").asString()).contains("--members --verbose");
        }
    }

    @Test
    void seededDamageNeverFailsTheServiceOrYieldsAnInvalidRequest() throws IOException {
        String whole = sample("offsets-classic") + sample("members-verbose-classic") + sample("topics");
        for (int seed = 0; seed < 500; seed++) {
            SplittableRandom random = new SplittableRandom(seed);
            int at = random.nextInt(whole.length() - 40);
            Api.Reply reply = send(whole.substring(0, at)
                    + List.of("", " ", "\n", "-", "9", ",").get(random.nextInt(6))
                    + whole.substring(at + random.nextInt(40)));

            assertThat(reply.status()).as("seed %d", seed).isIn(200, 400);
            reply.json()
                    .path("groups")
                    .forEach(group -> api.assign(group.get("request")).ok());
        }
    }
}
