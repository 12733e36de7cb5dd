package dev.allot.page;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.testing.Api;
import dev.allot.testing.Docs;
import dev.allot.testing.Server;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import tools.jackson.databind.node.ObjectNode;

/** By keyboard, on a phone, behind a gateway, and with names that look like code. */
class ReachPageTest extends OnThePage {
    private static final List<String> VIEWS = List.of("Strategies", "Simulate", "Sizing", "Generations", "Diagnosis");

    private void tabTo(String name) {
        for (int presses = 0; presses < 30 && !browser.focused().equals(name); presses++) {
            browser.keys(Keys.TAB);
        }
        assertThat(browser.focused()).isEqualTo(name);
    }

    @Test
    void worksByKeyboard() {
        tabTo(HOT_KEYS);
        browser.keys(Keys.ENTER);
        tabTo("Edit");
        browser.keys(Keys.ENTER);
        tabTo("New member");
        browser.keys("extra", Keys.ENTER, Keys.ESCAPE);
        assertThat(browser.focused()).isEqualTo("Edit");

        tabTo("billing-1");
        browser.keys(Keys.SPACE);
        assertThat(browser.column("Partitions", "")).containsExactly("orders 0", "orders 1", "orders 2");
        tabTo("See each move");
        browser.keys(Keys.ENTER);
        tabTo("weighted recommended");
        browser.keys(Keys.ARROW_UP);
        assertThat(browser.text(".outcome")).contains("Under sticky", "extra");

        browser.button("Strategies").sendKeys(Keys.ARROW_RIGHT);
        browser.settle();
        tabTo("Step forward");
        browser.keys(Keys.ENTER, Keys.ENTER);
        assertThat(browser.text(".timeline h3")).isEqualTo("Step 3 of 10: billing-2 stops");
    }

    @Test
    void isLegibleOnAPhone() {
        browser.resize(390, 800);
        paste(resource("advice/hot-keys.txt"));
        for (String view : VIEWS) {
            browser.press(view);
            assertThat(browser.run("return document.documentElement.scrollWidth"))
                    .as(view)
                    .isEqualTo(390L);
            assertThat(browser.run("""
                    return [...document.querySelectorAll('#view *')].filter(it => parseFloat(getComputedStyle(it).fontSize) < 12).length""")).as(view).isEqualTo(0L);
            assertThat(browser.run("""
                    return [...document.querySelectorAll('#view :is(th[scope=row], td)')].filter(it => it.getBoundingClientRect().right > 390
                        || it.matches('td') && getComputedStyle(it, '::before').content !== `"${it.dataset.label}"`).length""")).as(view).isEqualTo(0L);
        }

        browser.press("Edit");
        assertThat(browser.run("""
                const [row, editor] = ['.now tbody tr', '.editor'].map(it => document.querySelector(it).getBoundingClientRect());
                return row.top > 0 && row.bottom < editor.top && editor.bottom <= innerHeight""")).isEqualTo(true);
    }

    @Test
    void worksWithSwaggerUiUnderAGatewaysPrefix() throws IOException {
        try (Server nginx = Docs.gateway(api())) {
            browser.resize(390, 800);
            browser.visit(api(), nginx.api().base() + "/allot/");
            browser.press(HOT_KEYS);
            browser.reload();
            assertThat(browser.text(".headline")).isEqualTo("Switch to allot-weighted");

            browser.driver.findElement(By.linkText("API reference")).click();
            Browser.patiently()
                    .until(() -> browser.text(".opblock-summary-path").contains("comparisons"));
            assertThat(
                            browser.run(
                                    "return [innerWidth, getComputedStyle(document.querySelector('.information-container')).paddingLeft]"))
                    .isEqualTo(List.of(390L, "8px"));
        }
    }

    @Test
    void namesStayText() {
        String tag = "<img src=x onerror=alert(1)>";
        api().assign(Api.json("""
                {'groupId': '%s', 'strategy': 'sticky', 'topics': [{'name': '%1$s', 'partitions': 2}, {'name': '__proto__', 'partitions': 2}],
                 'members': [{'id': '%1$s', 'rack': '%1$s'}, {'id': '__proto__'}, {'id': 'constructor'}]}""", tag)).ok();
        browser.press("History");
        browser.type("Find a group", tag);
        browser.press(tag);
        browser.press("Edit");
        browser.enter("New member", "toString");
        browser.reload();

        assertThat(browser.texts(".now .tail")).containsExactlyInAnyOrder(tag, "__proto__", "constructor", "toString");
        for (String view : VIEWS) {
            browser.press(view);
            assertThat(browser.texts("main img, aside img, .error")).as(view).isEmpty();
        }
        assertThat(api().get("/").header("Content-Security-Policy"))
                .contains(
                        "default-src 'none'",
                        "script-src 'self';",
                        "connect-src 'self';",
                        "require-trusted-types-for 'script'")
                .doesNotContain("unsafe");
    }

    @Test
    void copiesACommandThatTheShellLeavesAlone() throws IOException {
        String id = "it's $(echo run) `echo run`";
        ObjectNode group = Api.json("{'topics': [{'name': 't', 'partitions': 1}]}");
        group.putArray("members").addObject().put("id", id);
        useJson(group);
        browser.run("navigator.clipboard.writeText = () => Promise.reject()");
        browser.press("Copy as curl");

        String command = browser.value("The browser would not copy this. Copy it from here.");
        Process shell = new ProcessBuilder(
                        Server.program("sh"), "-c", command.replaceFirst("curl", Server.program("curl")))
                .start();
        assertThat(Api.JSON
                        .readTree(shell.getInputStream())
                        .at("/results/0/assignment")
                        .propertyNames())
                .containsExactly(id);
    }
}
