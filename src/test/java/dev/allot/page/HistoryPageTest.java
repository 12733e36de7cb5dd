package dev.allot.page;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.testing.Api;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.By;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** History and Generations, on a real Redis. */
class HistoryPageTest extends OnThePage {
    private static ObjectNode request(String groupId, String... members) {
        ObjectNode request = Api.json(
                "{'groupId': '%s', 'strategy': 'cooperative-sticky', 'topics': [{'name': 't', 'partitions': 8}]}",
                groupId);
        for (String id : members) {
            request.withArray("members").addObject().put("id", id);
        }
        return request;
    }

    @Test
    void reachesAnyGroupWithItsOptions() {
        IntStream.range(0, 1001)
                .parallel()
                .forEach(index -> api().assign(request("many-" + index, "a")).ok());
        api().assign(request("zebra", "z").set("options", Api.json("{'maxMoves': 1}")))
                .ok();

        pick("many-5");
        browser.press("Generations");
        assertThat(browser.texts(".generation .tail")).containsExactly("a");
        browser.press("Open a group");
        pick("zebra");

        assertThat(browser.texts(".generation .tail")).containsExactly("z");
        assertThat(openGroup().at("/options/maxMoves").asInt()).isEqualTo(1);
    }

    @Test
    void showsDeparturesAndWhatWasKeptOrInherited() {
        ObjectNode before = request("shrinks", "a", "b", "c", "d", "e", "f", "g");
        before.withArray("members").addObject().put("id", "static-old").put("instanceId", "pod");
        ObjectNode after = request("shrinks", "t", "u", "v", "w", "x", "y", "z");
        after.withArray("members").addObject().put("id", "static-new").put("instanceId", "pod");
        api().assign(before).ok();
        api().assign(after).ok();

        pick("shrinks");
        browser.press("Generations");
        assertThat(browser.texts(".chain li").get(0)).startsWith("Generation 2: 7 left, 7 joined");
        assertThat(browser.text(".triggers")).contains("Member left a, b, c, d, e, f, g");
        assertThat(browser.column("Moves", "Why")).hasSize(7).containsOnly("Its owner left");
        browser.press("Partitions");
        assertThat(browser.column("Partitions", "Change")
                        .get(browser.column("Partitions", "Owner").indexOf("static-new")))
                .isEqualTo("kept");
    }

    @Test
    void opensAnOldGenerationInSightAndSaysWhenOneIsGone() {
        IntStream.range(0, 25)
                .forEach(index -> api().assign(request("long", "m" + index)).ok());
        browser.resize(390, 800);
        pick("long");
        browser.press("Generations");
        browser.driver
                .findElement(By.cssSelector(".chain li:last-child button"))
                .click();
        browser.settle();
        assertThat(browser.texts(".generation h2")).startsWith("Generation 6");
        assertThat(
                        browser.run(
                                "const {top, bottom} = document.querySelector('.generation h2').getBoundingClientRect(); return top >= 0 && bottom <= innerHeight"))
                .isEqualTo(true);

        crowdOut("/groups/long/generations/24");
        browser.press("Older");
        assertThat(browser.text(".generation")).isEqualTo("These generations have been dropped from history.");
        browser.press("Newer");
        assertThat(browser.text(".generation")).contains("Generation 25", "The generation before has been dropped");
    }

    /** Fills the budget with another group's generations. */
    private void crowdOut(String path) {
        Random random = new Random(1);
        while (api().get(path).status() == 200) {
            ObjectNode bulky = request("bulky", "a");
            ArrayNode weights = ((ObjectNode) bulky.at("/topics/0"))
                    .put("partitions", 20_000)
                    .putArray("weights");
            random.doubles(20_000).forEach(weights::add);
            api().assign(bulky).ok();
        }
        api().delete("/groups/bulky");
    }
}
