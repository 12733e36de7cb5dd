package dev.allot.page;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.testing.Api;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** The story: the group now, what is wrong, what to do, and what it costs. */
class DiagnosisPageTest extends OnThePage {
    @Test
    void tellsTheStoryOfAHotConsumer() {
        paste(resource("advice/hot-keys.txt"));

        assertThat(browser.text(".heading")).contains("Pasted output", "depot", "3 members", "cooperative-sticky");
        assertThat(browser.texts("#view h2"))
                .containsExactly("The group now", "What is wrong", "What to do", "What it costs");
        assertThat(browser.column("Members", "").get(0)).contains("0063e42f", "10.7.0.13", "Uneven load");
        assertThat(browser.column("Members", "Partitions")).startsWith("4 parcels 0–3");
        assertThat(browser.column("Members", "Load, records")).containsExactly("129,319", "40,613", "39,938");
        assertThat(browser.column("Members", "Lag, records")).containsExactly("41,873", "0", "0");
        assertThat(browser.text(".headline")).isEqualTo("Switch to allot-weighted");

        JsonNode answer = api().post("/comparisons", openGroup()).ok();
        assertThat(browser.copied("Copy the settings of step 2"))
                .isEqualTo(answer.at("/recommendation/kafkaConfig").asString());
        assertThat(browser.texts(".steps li"))
                .hasSize(answer.at("/recommendation/steps").size());

        browser.press(".findings", "consumer-depot-1-0063e42f");
        assertThat(browser.column("Partitions", "Load, records"))
                .containsExactly("40,612", "39,864", "38,652", "10,191");

        browser.press("See each move");
        assertThat(browser.column("Strategies", "Peak load, records"))
                .hasSize(7)
                .startsWith("129,319");
        assertThat(browser.column("Moves", "Why"))
                .hasSize(Integer.parseInt(
                        browser.column("Strategies", "Partitions moved").get(6)))
                .contains("To even out the load");
        browser.tick("roundrobin");
        assertThat(browser.column("Moves", "Why")).containsOnly("The strategy ignores present owners");

        browser.press("Sizing");
        browser.enter("One member can carry, records", "60000");
        assertThat(browser.text(".sizing .figures")).contains("Members now 3", "Members needed 4");
        assertThat(browser.texts(".sizing .column.enough")).hasSize(1);
    }

    @Test
    void showsEachKindOfAdvice() {
        paste(resource("advice/healthy-busy.txt"));
        assertThat(browser.text(".headline")).isEqualTo("Change nothing");
        assertThat(browser.texts(".findings li")).isEmpty();

        browser.press("Open a group");
        paste(resource("advice/stuck-partition.txt"));
        assertThat(browser.text(".headline")).isEqualTo("Investigate first");
        String partition = browser.texts(".findings .pointer").get(1);
        browser.press(partition);
        assertThat(browser.column("Partitions", "")).containsExactly(partition);
        assertThat(browser.column("Partitions", "Read, records")).containsExactly("0");

        browser.press("Open a group");
        paste(resource("advice/too-few-consumers.txt"));
        int members = api().post("/comparisons", openGroup())
                .ok()
                .at("/recommendation/members")
                .asInt();
        assertThat(browser.text(".headline")).isEqualTo("Run " + members + " consumers");
        browser.press("Simulate it");
        assertThat(browser.text(".timeline h3")).endsWith(members - 3 + " members join together");
    }

    @Test
    void showsWhatIsInheritedAndAdoptsAResult() {
        useJson(Api.json("""
                {'strategy': 'sticky', 'topics': [{'name': 't', 'partitions': 2}], 'members': [{'id': 'a'}],
                 'previous': {'a': {'t': [0]}, 'gone': {'t': [1]}}}"""));
        browser.press("Strategies");
        browser.press("Partitions");
        assertThat(browser.text(".outcome h2")).isEqualTo("Under sticky");
        assertThat(browser.column("Partitions", "Change")).containsExactly("kept", "inherited from gone");
        assertThat(browser.column("Moves", "Why")).containsExactly("Its owner left");

        browser.press("Use as the current state");
        assertThat(openGroup().get("previous")).isEqualTo(Api.json("{'a': {'t': [0, 1]}}"));
    }

    @Test
    void showsRatesOnceItIsToldTheTimeBetweenTheReadings() {
        paste(resource("advice/too-few-consumers.txt"));
        browser.enter("Seconds between the readings", "100");

        assertThat(browser.column("Members", "Read, records a second")).containsOnly("220");
        assertThat(browser.text(".findings")).contains("critical", "about 220 records a second");
        browser.press("Sizing");
        browser.enter("One member can carry, records a second", "450");
        assertThat(browser.text(".sizing")).containsPattern("Members needed\\s+3\\s");
    }
}
