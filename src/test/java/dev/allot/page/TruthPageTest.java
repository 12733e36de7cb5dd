package dev.allot.page;

import static dev.allot.testing.Api.json;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The page says nothing that the figures do not bear out. */
class TruthPageTest extends OnThePage {
    private static final String DROPPED = "The measured lag and reads are left out";

    @Test
    void readingsAreNotLaidOnOtherOwnersOrLoads() {
        String output = resource("advice/hot-keys.txt");
        paste(output);
        browser.press("Edit");
        browser.enter("New member", "extra");
        assertThat(browser.column("Members", "Read, records")).hasSize(4);

        browser.press("Topics");
        browser.press(".editor", "parcels");
        for (Runnable edit : List.<Runnable>of(
                () -> browser.choose("Owner of parcels 0", "extra"), () -> browser.enter("Load of parcels 1", "5"))) {
            edit.run();
            assertThat(browser.text("#view")).contains(DROPPED).doesNotContain("Read,", "Lag,", "slower");
            browser.press("Undo");
            assertThat(browser.text("#view")).contains("Read,").doesNotContain(DROPPED);
        }

        browser.enter("Load of parcels 1", "5");
        browser.enter("Lag of parcels 0", "9");
        browser.enter("Load of parcels 2", "6");
        assertThat(browser.text("#view")).contains(DROPPED);
        assertThat(browser.value("Lag of parcels 0")).isEqualTo("9");

        JsonNode imported = api().post("/imports", output).ok().at("/groups/0/request");
        api().assign(imported.asObject().put("groupId", "measured").put("strategy", "roundrobin"))
                .ok();
        browser.press("Open a group");
        pick("measured");
        assertThat(browser.text("#view")).contains(DROPPED).doesNotContain("Read,", "slower");
    }

    @Test
    void aGenerationHasTheMovesAndWeightsThatTheServiceUsed() {
        String request = """
                {'groupId': 'judged', 'strategy': 'weighted', 'topics': [{'name': 't', 'partitions': 4 %s}],
                 'members': [{'id': 'a', 'generation': 2}, {'id': 'b', 'generation': 1}], 'previous': {'a': {'t': [0]}, 'b': {'t': [0, 1, 2, 3]}}}""";
        api().assign(json(request, ", 'weights': [30, 10, 10, 10]")).ok();
        api().assign(json(request, "")).ok();

        pick("judged");
        assertThat(browser.column("Members", "Load, weight")).containsExactly("30", "30");
        browser.press("Generations");

        assertThat(browser.text(".generation")).contains("Moved 0", "0 moves");
        assertThat(browser.column("Members", "Load, weight")).containsExactly("30", "30");
    }

    @Test
    void sizingCountsJoinedPartitionsAsTheServiceDoesAndThePresentMembers() {
        useJson(json("""
                {'topics': [{'name': 'x', 'partitions': 12}, {'name': 'y', 'partitions': 12}], 'coPartitioned': [['x', 'y']],
                 'members': [{'id': 'a'}, {'id': 'b'}, {'id': 'c'}, {'id': 'd'}]}"""));
        browser.press("Sizing");
        browser.enter("One member can carry, sets of joined partitions", "2");
        browser.enter("Members a host", "3");

        assertThat(browser.text(".sizing .figures")).contains("Members now 4", "evened out 3", "Members needed 6");

        browser.press("Open a group");
        paste(resource("advice/too-few-consumers.txt"));
        browser.press("Sizing");
        assertThat(browser.field("One member can carry, records").getDomAttribute("placeholder"))
                .endsWith(", from the readings");
    }

    @Test
    void newMembersAreLikeTheirPeersAndWhatStaysUnreadIsNamed() {
        ObjectNode group = json(
                "{'topics': [{'name': 't', 'partitions': 18}, {'name': 'only', 'partitions': 2, 'replicaRacks': [['c'], ['c']]}]}");
        for (String id : List.of("a1", "a2", "b1", "b2", "c1", "c2")) {
            group.withArray("members")
                    .add(json(
                            "{'id': '%s', 'rack': '%s', 'capacity': 4, 'topics': ['t'%s]}",
                            id, id.charAt(0), id.startsWith("c") ? ", 'only'" : ""));
        }
        useJson(group);
        browser.press("Simulate");
        browser.press("Scale out");
        browser.enter("Members to add", "3");

        assertThat(browser.text("#view .notes"))
                .contains("new-1 in rack a with capacity 4", "new-2 in rack b", "new-3 in rack c");
        assertThat(browser.column("Totals", "Peak load after, partitions ÷ capacity"))
                .hasSize(6);
        assertThat(browser.column("Totals", "Partitions across racks, after"))
                .hasSize(6)
                .containsOnly("0");

        browser.press("Loss of a rack");
        browser.choose("Rack that fails", "c");
        assertThat(browser.text("#view .error")).contains("nobody is left to read only 0–1");
        assertThat(browser.column("Totals", "Unread partition-seconds"))
                .hasSize(6)
                .allMatch(cost -> cost.endsWith("and rising"));
    }

    @Test
    void theAdviceIsSimulatedOnTheMembersThatItMeans() {
        useJson(
                json(
                        "{'topics': [{'name': 't', 'partitions': 2}], 'members': [{'id': 'idle'}, {'id': 'x'}, {'id': 'y'}], 'previous': {'x': {'t': [0]}, 'y': {'t': [1]}}}"));
        browser.press("Simulate it");

        assertThat(browser.text(".timeline h3")).endsWith("idle leaves");
        assertThat(browser.column("Totals", "Partitions inherited")).containsOnly("0");
    }

    @Test
    void stepsAndErrorsNameTheFieldsOnScreenAndLeadToThem() {
        browser.press(HOT_KEYS);
        browser.press("Edit");
        browser.press("Settings");
        browser.choose("Assignor", "not known");
        browser.press("Close");
        assertThat(browser.text(".steps")).doesNotContain("running.");
        browser.press(".steps", "Assignor");
        assertThat(browser.focused()).isEqualTo("Assignor");

        browser.press("Simulate");
        browser.press("Deploy");
        assertThat(browser.text(".timeline"))
                .containsPattern("Started: \\S+ \\(new\\)")
                .contains("Unread partition-seconds");
        browser.enter("Surge, pods", "0");
        assertThat(browser.text(".error")).doesNotContain("maxSurge", "/events");
        browser.press(".error", "Surge, pods");
        assertThat(browser.focused()).isEqualTo("Surge, pods");
    }
}
