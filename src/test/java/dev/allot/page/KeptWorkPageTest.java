package dev.allot.page;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class KeptWorkPageTest extends OnThePage {
    @Test
    void reloadBackAndALinkGiveTheSameGroupAndView() {
        String output = resource("advice/hot-keys.txt");
        paste(output);
        browser.press("Edit");
        browser.enter("New member", "extra");
        browser.press("Simulate");
        browser.press("Deploy");
        browser.enter("Surge, pods", "2");
        String link = browser.copied("Copy link");
        String seen = browser.text("#view");
        assertThat(link).startsWith(api().base() + "/#");
        assertThat((List<?>) browser.run("return performance.getEntriesByType('resource').map(it => it.name)"))
                .isNotEmpty()
                .allMatch(url -> url.toString().startsWith(api().base() + "/")
                        && !url.toString().contains("?"));

        browser.reload();
        assertThat(browser.text("#view")).isEqualTo(seen);
        browser.back();
        browser.back();
        assertThat(browser.column("Members", "")).hasSize(4);
        browser.back();
        assertThat(browser.column("Members", "")).hasSize(3);
        browser.back();
        assertThat(browser.value(PASTE_BOX)).isEqualTo(output);

        browser.visit(api(), link);
        assertThat(browser.text(".heading")).contains("depot", "with 1 edit", "4 members", "assumptions");
        assertThat(browser.value("Surge, pods")).isEqualTo("2");
        assertThat(browser.text("#view")).isEqualTo(seen);

        browser.visit(api(), link.substring(0, link.length() - 40));
        assertThat(browser.text(".notice")).contains("cut short");
        assertThat(browser.texts("#view")).isEmpty();
    }

    @Test
    void aLateImportLandsNowhere() {
        hold("imports");
        browser.put(PASTE_BOX, "nothing useful");
        browser.button("Diagnose").click();
        browser.press("JSON");
        release();
        assertThat(browser.texts(".error")).isEmpty();

        browser.press("Paste");
        hold("imports");
        browser.put(PASTE_BOX, resource("advice/hot-keys.txt"));
        browser.button("Diagnose").click();
        browser.press("Six consumers in three zones");
        release();
        assertThat(browser.text("h1")).isEqualTo("Six consumers in three zones");
    }

    @Test
    void aLateComparisonDoesNotUndoALaterEdit() {
        browser.press(HOT_KEYS);
        browser.press("Edit");
        hold("comparisons");
        browser.button("Remove billing-4").click();
        browser.press("Remove billing-3");
        release();

        assertThat(browser.texts(".now .tail")).containsExactly("billing-1", "billing-2");
    }
}
