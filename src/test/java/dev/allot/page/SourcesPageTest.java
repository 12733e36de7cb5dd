package dev.allot.page;

import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.testing.Api;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.By;

class SourcesPageTest extends OnThePage {
    private static final String GROUP =
            "'topics': [{'name': 't', 'partitions': 4}], 'members': [{'id': 'a'}, {'id': 'b'}]";
    private static final String TWO_GROUPS = """
            GROUP TOPIC PARTITION CURRENT-OFFSET LOG-END-OFFSET LAG CONSUMER-ID HOST CLIENT-ID
            first orders 0 1 2 1 a-1 /10.0.0.1 a
            second mails 0 1 2 1 b-1 /10.0.0.2 b
            """;

    @Test
    void jsonIsJudgedByTheServiceAsTyped() {
        List.of(
                        "{'strategy': 'stiky', " + GROUP + "}",
                        "{'strategies': ['stiky'], " + GROUP + "}",
                        "{'members': [], " + GROUP + "}",
                        "{'strategy': 'range' " + GROUP + "}",
                        "null")
                .forEach(typed -> {
                    String text = typed.replace('\'', '"');
                    useJson(text);
                    assertThat(browser.text(".error"))
                            .contains(api().post("/comparisons", text)
                                    .problem(400)
                                    .at("/errors/0/detail")
                                    .asString());
                });
    }

    @Test
    void jsonWithAGroupIdStartsFromHistoryAndRecordsNothing() {
        api().assign(
                        Api.json(
                                "{'groupId': 'page-json', 'strategy': 'sticky', 'topics': [{'name': 't', 'partitions': 4}], 'members': [{'id': 'a'}]}"))
                .ok();

        for (String dryRun : new String[] {"", "'dryRun': false,", "'previous': null,"}) {
            useJson(Api.json("{'groupId': 'page-json', %s 'strategy': 'sticky', %s}", dryRun, GROUP));
            browser.press("Strategies");
            assertThat(browser.text(".moves h2")).isEqualTo("2 moves");
            browser.press("Open a group");
        }
        assertThat(api().get("/groups/page-json").ok().get("generation").asInt())
                .isEqualTo(1);
    }

    @Test
    void aDraftAndTheAssumptionsOutliveTabsAndEdits() {
        paste(TWO_GROUPS);
        String assumptions = browser.text(".assumptions");
        browser.press("Open a group");
        useJson("{\"topics\": oops");
        browser.press("History");
        browser.press("Back to first");
        browser.press("Edit");
        browser.enter("New member", "extra");
        assertThat(browser.text(".assumptions")).isEqualTo(assumptions).startsWith("The import made");

        browser.press("Open a group");
        browser.press("JSON");
        assertThat(browser.value("Request")).isEqualTo("{\"topics\": oops");
        browser.press("Replace with the open group");
        assertThat(Api.JSON.readTree(browser.value("Request")).findValuesAsString("id"))
                .containsExactly("a-1", "extra");
    }

    @Test
    void moreOutputKeepsTheChosenGroupAndItsEdits() {
        paste(TWO_GROUPS);
        browser.choose("2 groups in the paste", "second");
        browser.press("Edit");
        browser.enter("New member", "extra");
        browser.reload();
        browser.choose("2 groups in the paste", "first");
        browser.choose("2 groups in the paste", "second");
        browser.press("Open a group");
        paste(TWO_GROUPS + "second mails 1 1 2 1 b-1 /10.0.0.2 b\n");

        assertThat(browser.text(".heading")).contains("with 1 edit second 2 members · 2 partitions");
    }

    @Test
    void aFailedImportShowsItsLineAndNoAdvice() {
        browser.press(HOT_KEYS);
        browser.press("Open a group");
        paste(TWO_GROUPS + "second mails 1 1\nsecond mails 2 1\nsecond mails 3 1\n");

        assertThat(browser.texts(".error p")).singleElement().asString().startsWith("Line 4");
        assertThat(browser.text("main")).doesNotContain("What to do", "billing-1");
        assertThat(browser.text(".textbox pre")).isEqualTo("1 2 3 4 5 6 7");
        browser.press("Show line 4");
        assertThat(
                        browser.run(
                                "const box = document.activeElement; return box.value.slice(box.selectionStart, box.selectionEnd)"))
                .isEqualTo("second mails 1 1");
    }

    @Test
    void opensAFileAsPowerShellSavesIt(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("groups.txt"), TWO_GROUPS, UTF_16);
        browser.driver.findElement(By.cssSelector("[type=file]")).sendKeys(file.toString());

        Browser.patiently().until(() -> browser.text("h1").equals("first"));
        browser.settle();
        assertThat(browser.column("Members", "Partitions")).containsExactly("1 orders 0");
    }
}
