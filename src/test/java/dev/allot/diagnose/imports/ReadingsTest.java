package dev.allot.diagnose.imports;

import static dev.allot.diagnose.imports.Imports.HEADER;
import static dev.allot.diagnose.imports.Imports.id;
import static dev.allot.diagnose.imports.Imports.numbers;
import static dev.allot.diagnose.imports.Imports.onlyGroup;
import static dev.allot.diagnose.imports.Imports.owner;
import static dev.allot.diagnose.imports.Imports.refusal;
import static dev.allot.diagnose.imports.Imports.send;
import static dev.allot.diagnose.imports.Imports.warnings;
import static dev.allot.testing.Api.json;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class ReadingsTest {
    private static final String ONE = owner("app", 1);
    private static final String TWO = owner("app", 2);
    private static final String MEMBERS = "GROUP CONSUMER-ID HOST CLIENT-ID #PARTITIONS ASSIGNMENT\n";

    /** Each row is a partition's three figures and its owner. */
    private static String reading(String... rows) {
        return HEADER
                + IntStream.range(0, rows.length)
                        .mapToObj(at -> "g t " + at + " " + rows[at] + "\n")
                        .collect(joining());
    }

    private static JsonNode inEitherOrder(String earlier, String later) {
        JsonNode group = onlyGroup(earlier + later);
        assertThat(onlyGroup(later + earlier).get("request")).isEqualTo(group.get("request"));
        return group;
    }

    private static void assertFigures(JsonNode group, String lag, String weights, String consumed) {
        assertThat(Stream.of("lag", "weights", "consumed")
                        .map(field ->
                                numbers(group.at("/request/topics/0/" + field)).toString()))
                .containsExactly(lag, weights, consumed);
    }

    @Test
    void membersAndOwnersAreThoseOfTheLaterReading() {
        String newcomer = owner("app", 3);
        JsonNode group = inEitherOrder(
                reading("10 10 0 " + ONE, "10 15 5 " + TWO) + MEMBERS + "g " + ONE + " 1 t(0)\ng " + TWO + " 1 t(1)\n",
                reading("30 40 10 " + newcomer, "17 17 0 " + newcomer) + MEMBERS + "g " + newcomer + " 2 t(0,1)\ng "
                        + ONE + " 0 -\n");

        assertFigures(group, "[10, 0]", "[30, 2]", "[20, 7]");
        assertThat(warnings(group)).contains("changed-owners");
        assertThat(group.at("/request/previous"))
                .isEqualTo(json("{'%s': {}, '%s': {'t': [0, 1]}}", id("app", 1), id("app", 3)));
    }

    @Test
    void aMembersViewOfTheEarlierReadingIsLeftOut() {
        JsonNode group =
                inEitherOrder(reading("1 1 0 " + ONE) + MEMBERS + "g " + ONE + " 1 t(0)\n", reading("2 2 0 " + TWO));

        assertThat(group.findValuesAsString("id")).containsExactly(id("app", 2));
        assertThat(warnings(group)).contains("idle-members-missing");
        assertThat(refusal(send(reading("2 2 0 " + TWO) + MEMBERS + "g " + ONE + " 1 t(0)")))
                .contains("Line 3", "different owners");
    }

    @Test
    void nothingCountsAsReadWithoutACommitAndAResetDoesNotLookStuck() {
        JsonNode group = inEitherOrder(
                reading("5 10 5 " + ONE, "- 10 - " + ONE, "- 10 - " + ONE, "9000 9000 0 " + ONE, "9000 9000 0 " + ONE),
                reading(
                        "5 20 15 " + ONE,
                        "- 30 - " + ONE,
                        "35 40 5 " + ONE,
                        "0 9040 9040 " + ONE,
                        "3 3 0 " + ONE,
                        "7 7 0 " + ONE));

        assertFigures(group, "[15, 0, 5, 9040, 0, 0]", "[10, 20, 30, 40, 0, 0]", "[0, 0, 30, 40, 0, 0]");
        assertThat(warnings(group))
                .contains("missing-lag", "missing-consumption", "missing-traffic")
                .doesNotContain("changed-owners");
    }

    @Test
    void aBacklogThatDrainsWithoutTrafficHasNoWeights() {
        JsonNode group = inEitherOrder(reading("10 90 80 " + ONE), reading("60 90 30 " + ONE));

        assertFigures(group, "[30]", "[]", "[50]");
        assertThat(warnings(group)).contains("no-traffic");
    }

    @Test
    void ofManyReadingsTheEarliestAndTheLatestCount() {
        List<String> readings = new ArrayList<>(IntStream.rangeClosed(1, 5)
                .mapToObj(step -> reading(step + " " + 10 * step + " " + 9 * step + " " + ONE))
                .toList());
        for (int seed = 0; seed < 10; seed++) {
            Collections.shuffle(readings, new Random(seed));
            assertFigures(onlyGroup(String.join("", readings)), "[45]", "[40]", "[4]");
        }
    }

    @Test
    void aRepeatedHeaderAloneIsNoSecondReading() {
        assertFigures(onlyGroup(reading("1 3 2 " + ONE) + HEADER + "g t 1 1 5 4 " + TWO), "[2, 4]", "[]", "[]");
    }

    @Test
    void tablesWithoutAGroupAreNotTakenForOneGroupsReadings() {
        UnaryOperator<String> unnamed = table -> table.replaceAll("(?m)^(GROUP|g) ", "");
        String first = unnamed.apply(reading("1 3 2 " + ONE));
        String second = unnamed.apply(reading("4 4 0 " + TWO));
        String command = "$ kafka-consumer-groups.sh --describe --group ";

        JsonNode groups =
                send(command + "a\n" + first + command + "b\n" + second).ok();
        assertThat(groups.findValuesAsString("groupId")).containsExactly("a", "b");
        assertThat(groups.findValues("weights")).isEmpty();
        assertThat(refusal(send(first + second))).contains("Line 3", "another group");
        assertFigures(onlyGroup(first + command + "a\n" + second), "[0]", "[1]", "[3]");
    }
}
