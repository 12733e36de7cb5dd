package dev.allot.page;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.allot.core.group.Group;
import dev.allot.testing.Api;
import dev.allot.testing.Docs;
import dev.allot.testing.Requests;
import dev.allot.testing.Server;
import dev.allot.testing.TestService;
import dev.allot.testing.WeightedGroups;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.DoubleStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.support.ui.Select;
import tools.jackson.databind.node.ObjectNode;

class PageTest {
    private static final String TAG = "<img src=x onerror=alert(1)>";
    private static Browser browser;

    private final Api api = TestService.shared();

    @BeforeAll
    static void startBrowser() {
        browser = new Browser();
    }

    @AfterAll
    static void stopBrowser() {
        if (browser != null) {
            browser.close();
        }
    }

    @BeforeEach
    void open() {
        browser.driver.get(api.base() + "/");
        browser.expectText(".advice h2", "Use cooperative-sticky");
    }

    @AfterEach
    void nothingWentWrong() {
        assertThat(browser.complaints()).isEmpty();
    }

    private void useJson(ObjectNode group) {
        browser.press("JSON");
        browser.put("#json", group.toString());
        browser.press("Use this group");
    }

    @Test
    void pasteCompareEditSimulate() throws IOException {
        browser.press("Paste");
        browser.put("#pasted", Files.readString(Path.of("src/test/resources/describe-output/offsets-classic.txt")));
        browser.press("Import");
        browser.expectText(".advice li", "Its peak load is 940");
        browser.expectText("#source-notes", "taken to be static");
        assertThat(browser.texts("#compare .card")).hasSize(6);
        assertThat(browser.texts("#compare [aria-label=range] .chip")).hasSize(9);
        assertThat(browser.texts("#compare [aria-label=range] .chip.moved")).isEmpty();

        browser.find("#add-member input").sendKeys("zebra", Keys.ENTER);
        browser.expectText("#compare [aria-label=range] .member .name", "zebra");
        assertThat(browser.texts("#compare [aria-label=range] .chip.moved")).containsExactly("A3", "A4", "A5");
        browser.find("[aria-label='Partitions of orders']").sendKeys(Keys.ARROW_UP);
        browser.expectText("#compare [aria-label=range] .chip.taken", "A6");
        browser.find("#members li:last-child summary").click();
        browser.expect(
                "#members li:last-child input", boxes -> assertThat(boxes).hasSize(2));
        browser.find("#members li:last-child input").click();
        browser.expectText("#compare [aria-label=range] .member:last-of-type", "idle");
        browser.find("[aria-label='Remove zebra']").click();
        browser.expect(
                "#compare [aria-label=range] .member",
                members -> assertThat(members).hasSize(4));

        browser.press("Simulate");
        browser.expectText(".timeline p", "Step 1 of 6: billing-c");
        assertThat(browser.texts("#simulation tbody tr:first-child td")).containsOnly("4");
        assertThat(browser.texts("#simulation polyline")).hasSize(12);
        browser.press("Next");
        browser.expectText(".timeline p", "is back");
        browser.find("[name=static]").click();
        browser.expect(
                "#simulation tbody tr:first-child td",
                rebalances -> assertThat(rebalances).containsOnly("0"));
        Map.of("Scale out", "joins", "Scale in", "leaves", "Loss of a rack", "crashes")
                .forEach((scenario, event) -> {
                    browser.press(scenario);
                    browser.expectText(".timeline p", event);
                });
    }

    @Test
    void aNameThatIsAnHtmlTagStaysText() {
        ObjectNode group = Api.json("""
                {'groupId': '%s', 'strategy': 'sticky', 'topics': [{'name': '%1$s', 'partitions': 2}, {'name': '__proto__', 'partitions': 2}],
                 'members': [{'id': '%1$s', 'rack': '%1$s'}, {'id': '__proto__'}], 'previous': {}}""", TAG);
        api.assign(group).ok();
        browser.press("History");
        browser.expectText("#history-group option", TAG);
        new Select(browser.find("#history-group")).selectByValue(TAG);

        browser.expectText("#compare .member .name", TAG);
        browser.expectText("#compare .member .name", "__proto__");
        browser.expectText(".advice li", TAG);
        browser.press("Simulate");
        browser.expectText(".timeline p", TAG + " stops");
        browser.press("Generations");
        browser.expectText("#chain li", TAG + " joined");
        assertThat(browser.texts("aside img, main img")).isEmpty();
        assertThat(api.get("/").header("Content-Security-Policy"))
                .contains("default-src 'none'", "script-src 'self';")
                .doesNotContain("unsafe");
    }

    @Test
    void copiesACommandThatTheShellLeavesAlone() throws Exception {
        String id = "it's $(echo run) `echo run`";
        ObjectNode group = Api.json("{'topics': [{'name': 't', 'partitions': 1}]}");
        group.putArray("members").addObject().put("id", id);
        useJson(group);
        browser.expectText("#compare .member .name", id);
        browser.driver.executeScript("navigator.clipboard.writeText = () => Promise.reject()");
        browser.press("Copy as curl");

        String command =
                await().until(() -> browser.find("#curl-text").getDomProperty("value"), text -> !text.isEmpty());
        Process shell = new ProcessBuilder(
                        Server.program("sh"), "-c", command.replaceFirst("curl", Server.program("curl")))
                .start();
        assertThat(Api.JSON
                        .readTree(shell.getInputStream())
                        .at("/results/0/assignment")
                        .propertyNames())
                .containsExactly(id);
    }

    @Test
    void showsErrorsBesideTheirCause() {
        browser.find("#add-member input").sendKeys("billing-1", Keys.ENTER);
        browser.expectText("#members li:last-child .error", "Another member has the id");

        browser.press("Paste");
        browser.put("#pasted", "nothing useful");
        browser.press("Import");
        browser.expectText("#source-error", "--members --verbose");
        useJson(Api.json("{'topics': [{'name': 't'}], 'members': []}"));
        browser.expectText("#source-error", "/topics/0/partitions");
    }

    @Test
    void summarisesALargeGroup() {
        Group large = WeightedGroups.oneTopic(
                DoubleStream.generate(() -> 1).limit(10_000).toArray(),
                DoubleStream.generate(() -> 1).limit(2000).toArray());
        useJson(Requests.of(large, "range", null));

        browser.expectText("#compare .card", "Loads of 2,000 members");
        assertThat(browser.texts("*")).hasSizeLessThan(3000);
    }

    @Test
    void worksByKeyboardOnANarrowScreen() {
        browser.driver.executeCdpCommand(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", 360, "height", 700, "deviceScaleFactor", 1, "mobile", false));
        try {
            new Actions(browser.driver)
                    .sendKeys(Keys.TAB, Keys.ENTER, Keys.TAB, Keys.ARROW_RIGHT)
                    .perform();
            browser.expectText(".timeline p", "Step 1 of 8");
            assertThat(browser.driver.executeScript("return document.documentElement.scrollWidth <= innerWidth"))
                    .isEqualTo(true);
        } finally {
            browser.driver.executeCdpCommand("Emulation.clearDeviceMetricsOverride", Map.of());
        }
    }

    @Test
    void worksWithSwaggerUiUnderAGatewaysPrefix() throws IOException {
        try (Server nginx = Docs.gateway(api)) {
            browser.driver.get(nginx.api().base() + "/allot/");
            browser.expectText(".advice h2", "Use cooperative-sticky");
            browser.find(".masthead a").click();
            browser.expectText(".opblock-summary-path", "/comparisons");
        }
    }
}
