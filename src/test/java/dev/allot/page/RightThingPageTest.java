package dev.allot.page;

import static dev.allot.testing.Api.json;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.interactions.Actions;
import tools.jackson.databind.JsonNode;

/** What is shown or changed is what the user meant. */
class RightThingPageTest extends OnThePage {
    private static final String HEADER =
            "GROUP TOPIC PARTITION CURRENT-OFFSET LOG-END-OFFSET LAG CONSUMER-ID HOST CLIENT-ID\n";

    private static String twoGroups(int lag) {
        return HEADER
                + "first orders 0 0 1 1 a-1 /10.0.0.1 a\nsecond mails 0 0 %1$d %1$d b-1 /10.0.0.2 b\n".formatted(lag);
    }

    @Test
    void eachPasteKeepsItsGroupsAndGrowsAnywhere() {
        paste(twoGroups(7));
        browser.press("Open a group");
        paste(twoGroups(9));
        browser.back();
        browser.back();
        browser.choose("2 groups in the paste", "second");
        assertThat(browser.column("Members", "Lag, records")).containsExactly("7");

        browser.press("Edit");
        browser.enter("New member", "extra");
        browser.press("Open a group");
        paste(twoGroups(7).replace("second", "first orders 1 0 1 1 a-1 /10.0.0.1 a\nsecond"));
        assertThat(browser.text(".heading")).contains("with 1 edit second");

        browser.press("Partitions");
        browser.type(SEARCH, "10.0.0.2");
        assertThat(browser.column("Partitions", "Owner"))
                .singleElement()
                .asString()
                .contains("10.0.0.2");
    }

    @Test
    void textThatCannotBeKeptIsNotReplacedByOlderText() {
        browser.put(PASTE_BOX, "older");
        browser.reload();
        browser.run("""
                const keep = Storage.prototype.setItem;
                Storage.prototype.setItem = function (key, text) { if (text.length > 99) throw new Error('Full'); keep.call(this, key, text); };""");
        browser.put(PASTE_BOX, twoGroups(1));
        browser.reload();

        assertThat(browser.value(PASTE_BOX)).isEmpty();
        assertThat(browser.text(".notice")).contains("too large to keep");
    }

    @Test
    void aSearchCanBeClearedAndALinkKeepsItsGeneration() {
        String request =
                "{'groupId': 'pinned', 'strategy': 'sticky', 'topics': [{'name': 't', 'partitions': %d}], 'members': [{'id': '%s'}]}";
        api().assign(json(request, 2, "a")).ok();
        api().assign(json(request, 20, "b")).ok();
        api().assign(json(request, 20, "c")).ok();
        pick("pinned");
        browser.press("Generations");
        String link = browser.copied("Copy link");

        browser.type("Find a move", "t 19");
        browser.run("document.querySelectorAll('.chain li button')[1].click()");
        browser.settle();
        browser.type("Find a move", "");
        assertThat(browser.column("Moves", "Why")).hasSize(2);

        api().assign(json(request, 20, "d")).ok();
        browser.visit(api(), link + ".");
        assertThat(browser.texts(".generation h2")).startsWith("Generation 3");
    }

    @Test
    void aQuickHandChangesWhatItMeantTo() {
        browser.press(HOT_KEYS);
        JsonNode dealt = api().assign(openGroup().asObject().put("strategy", "roundrobin"))
                .ok()
                .get("assignment");
        browser.press("Strategies");
        hold("comparisons");
        browser.field("roundrobin").click();
        browser.press("Use as the current state");
        release();
        assertThat(openGroup().get("previous")).isEqualTo(dealt);

        browser.press("Edit");
        new Actions(browser.driver)
                .doubleClick(browser.button("Remove billing-1"))
                .perform();
        browser.settle();
        browser.press(".editor", "billing-2");
        browser.enter("Rack", "east ");
        JsonNode members = openGroup().get("members");
        assertThat(members).hasSize(3);
        assertThat(members.at("/0/rack").asString()).isEqualTo("east");
    }

    @Test
    void aSimulationsCommandIsTheCallThatWasMadeAndABusyOneCanBeTriedAgain() {
        browser.press(HOT_KEYS);
        browser.run("""
                const real = window.fetch;
                window.sent = [];
                window.fetch = (url, options) => url === 'simulations' && window.sent.push(options.body) === 1
                  ? Promise.resolve(new Response('', {status: 503})) : real(url, options);""");
        browser.press("Simulate");
        assertThat(browser.column("Totals", "")).hasSize(5);

        browser.press("Try again");

        assertThat(browser.column("Totals", "")).hasSize(6);
        assertThat(browser.run(
                        "return window.sent.includes(arguments[0])",
                        browser.copied("Copy as curl").lines().toList().get(1)))
                .isEqualTo(true);
    }

    @Test
    void aFailedImportIsInSightAndALongIdFits() {
        browser.resize(390, 420);
        paste("nothing useful");
        assertThat(browser.run("return document.querySelector('.error').getBoundingClientRect().bottom <= innerHeight"))
                .isEqualTo(true);

        String id = "w".repeat(255);
        api().assign(json(
                        "{'groupId': '%s', 'topics': [{'name': 't', 'partitions': 1}], 'members': [{'id': 'a'}]}", id))
                .ok();
        pick(id);
        for (String place : List.of("Generations", "Open a group", "History")) {
            browser.press(place);
            assertThat(browser.run("return document.documentElement.scrollWidth"))
                    .as(place)
                    .isEqualTo(390L);
        }
    }
}
