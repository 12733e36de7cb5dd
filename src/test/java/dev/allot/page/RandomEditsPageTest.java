package dev.allot.page;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Locale;
import java.util.Random;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** After each of a seeded series of edits, the figures on screen are those that the API gives for the group. */
class RandomEditsPageTest extends OnThePage {
    private final Random random = new Random(24);

    @Test
    void theFiguresAreTheApis() {
        paste(resource("advice/hot-keys.txt"));
        JsonNode measured = openGroup();
        browser.press("Edit");
        browser.press("Strategies");
        for (int step = 0; step < 14; step++) {
            edit(step);
            JsonNode group = openGroup();
            String unit = group.findValues("capacity").stream().allMatch(capacity -> capacity.asInt() == 1)
                    ? "records"
                    : "records ÷ capacity";
            // Readings may be sent only with the owners and the loads that they were taken under.
            if (group.findValue("consumed") != null) {
                assertThat(group.get("topics")).isEqualTo(measured.get("topics"));
                assertThat(group.get("previous")).isEqualTo(measured.get("previous"));
            }
            JsonNode answer = api().post("/comparisons", group.asObject().put("explain", true))
                    .ok();

            assertThat(browser.texts(".findings li"))
                    .hasSize(answer.get("findings").size());
            assertThat(browser.text(".headline"))
                    .isEqualTo(answer.at("/recommendation/headline").asString());
            assertThat(browser.column("Members", "Load, " + unit))
                    .containsExactlyInAnyOrderElementsOf(
                            shown(answer.at("/current/members").findValues("load")));

            browser.press("Strategies");
            JsonNode results = answer.get("results");
            assertThat(browser.column("Strategies", "Peak load, " + unit).stream()
                            .skip(1))
                    .containsExactlyElementsOf(shown(results.valueStream()
                            .map(result -> result.at("/metrics/load/max"))
                            .toList()));
            JsonNode picked = results.get(random.nextInt(results.size()));
            browser.tick(picked.get("strategy").asString());
            assertThat(browser.text(".moves h2")).startsWith(picked.get("moves").size() + " move");
            assertThat(browser.column("Members", "Load, " + unit).stream().map(cell -> cell.replaceAll(".*→ ", "")))
                    .containsExactlyInAnyOrderElementsOf(
                            shown(picked.get("members").findValues("load")));
        }
    }

    private void edit(int step) {
        int kind = random.nextInt(6);
        if (kind == 0) {
            browser.press("Use as the current state");
            return;
        }
        browser.press(".editor", kind < 3 ? "Members" : "Topics");
        browser.run(
                "[...document.querySelectorAll('.editor .opener')].slice(0, 1).filter(it => it.ariaExpanded === 'false').forEach(it => it.click())");
        switch (kind) {
            case 1 -> browser.enter("Number of members", "" + (2 + random.nextInt(5)));
            case 2 -> browser.enter("Capacity", "" + (1 + step % 3));
            case 3 -> browser.enter("Load of parcels " + random.nextInt(4), "" + (1000 + random.nextInt(90_000)));
            case 4 -> browser.enter("Partitions of parcels", "" + (6 + random.nextInt(9)));
            default -> browser.choose("Owner of parcels " + random.nextInt(4), "nobody");
        }
    }

    private static List<String> shown(List<JsonNode> loads) {
        return loads.stream()
                .map(load -> String.format(Locale.US, "%,.0f", load.asDouble()))
                .toList();
    }
}
