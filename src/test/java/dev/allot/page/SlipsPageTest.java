package dev.allot.page;

import static dev.allot.testing.Api.json;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** Where the page could say something that is not so, or lose what the user did. */
class SlipsPageTest extends OnThePage {
    private static final String GROUP =
            "{'topics': [{'name': 't', 'partitions': 6}], 'members': [{'id': 'a'}, {'id': 'b'%s}, {'id': 'c'%<s}], 'previous': {'a': {'t': [0, 1]}, 'b': {'t': [2, 3]}, 'c': {'t': [4, 5]}}, 'running': {'protocol': 'classic', 'assignor': 'range', 'client': 'java'}}";

    private static String reading(int end) {
        return "GROUP TOPIC PARTITION CURRENT-OFFSET LOG-END-OFFSET LAG CONSUMER-ID\ng t 0 %d %<d 0 a\n".formatted(end);
    }

    @Test
    void anotherReadingClearsTheTimeBetweenThem() {
        paste(reading(0) + reading(6000));
        browser.enter("Seconds between the readings", "60");
        browser.press("Open a group");
        paste(reading(0) + reading(6000) + reading(36_000));
        assertThat(browser.value("Seconds between the readings")).isEmpty();
        assertThat(browser.text(".now")).contains("The load is even");
    }

    @Test
    void aDrainIsSimulatedUnderTheGroupsOwnAssignorOneMemberAtATime() {
        useJson(json(GROUP, ", 'draining': true"));
        browser.press("Simulate it");
        assertThat(browser.column("Totals", "")).contains("range");
        assertThat(browser.text(".timeline h3")).startsWith("Step 1 of 2").doesNotContain("together");
    }

    @Test
    void undoEmptiesTheRacksAndKeepsTheFocus() {
        useJson(json(GROUP, ""));
        browser.press("Edit");
        browser.press("Topics");
        browser.press(".editor", "t");
        browser.enter("Racks, dealt in turn", "x, y");
        browser.press("Undo");
        assertThat(browser.value("Racks, dealt in turn")).isEmpty();
        assertThat(browser.focused()).isEqualTo("Undo");
    }

    @Test
    void aClickJustAfterTypingAdoptsTheResultForWhatWasTyped() {
        useJson(json(GROUP, ""));
        browser.press("Strategies");
        browser.press("Edit");
        browser.type("Number of members", "6");
        browser.press("Use as the current state");
        assertThat(openGroup().get("previous")).hasSize(6);
    }

    @Test
    void theErrorForMembersAHostNamesThatField() {
        useJson(json(GROUP, ""));
        browser.press("Sizing");
        browser.enter("Members a host", "50");
        assertThat(browser.text(".error")).contains("“Members a host”").doesNotContain("“Members”");
    }

    @Test
    void aDependencyInAStepCanBeCopied() {
        browser.press(HOT_KEYS);
        assertThat(browser.copied("Copy dev.allot:allot-kafka-assignor")).isEqualTo("dev.allot:allot-kafka-assignor");
    }

    @Test
    void aRequestInThePasteBoxIsLedToItsTab() {
        paste(json(GROUP, "").toString());
        browser.press("Open it under JSON");
        browser.press("Use this group");
        assertThat(browser.text(".about")).contains("3 members");
    }

    @Test
    void aGatewaysLoginPageIsSaidNotToBeAllots() {
        browser.run("window.fetch = async () => new Response('<html>', {headers: {'Content-Type': 'text/html'}})");
        paste(reading(0));
        assertThat(browser.text(".error")).contains("log in again").doesNotContain("token");
    }
}
