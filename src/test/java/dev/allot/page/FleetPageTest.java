package dev.allot.page;

import static dev.allot.testing.Api.json;
import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.assign.fleet.Processes;
import dev.allot.testing.Api;
import dev.allot.testing.TestService;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class FleetPageTest extends OnThePage {
    private static TestService service;

    @BeforeAll
    static void start() {
        service = TestService.start("allot.fleets.lease=3s");
    }

    @AfterAll
    static void stop() {
        service.close();
    }

    @Override
    Api api() {
        return service.api();
    }

    @Test
    void aFleetHasAnAddressAndFollowsItsWorkers() throws Exception {
        try (Processes workers = new Processes()) {
            workers.start(Processes.Client.PYTHON, api(), "<b>/x.", 6);
            workers.awaitAllRunning(6);
            browser.press("Fleets");
            browser.press("<b>/x.");
            assertThat(browser.column("Workers", "Items")).containsExactly("6");
            String address = browser.copied("Copy link");
            assertThat(address).endsWith("/#/fleets/%3Cb%3E%2Fx.");

            browser.visit(api(), address);
            workers.start(Processes.Client.PYTHON, api(), "<b>/x.", 6);
            Browser.patiently().until(() -> browser.column("Workers", "Items").equals(List.of("3", "3")));
            browser.press("Generations");
            assertThat(browser.text("nav[aria-label=Generations]")).contains("3 moved");
            browser.reload();
            assertThat(browser.text("[role=tab][aria-selected=true]")).startsWith("Generations");
        }
    }

    @Test
    void itemsWithoutAnOwnerAreNamedAndAnUnknownFleetIsSaidToBeSo() {
        api().put("/fleets/lonely", json("{'work': ['a', 'b']}"));
        browser.visit(api(), api().base() + "/#/fleets/lonely");
        assertThat(browser.text("#view")).contains("No worker holds a, b.", "No worker has a lease.");
        browser.visit(api(), api().base() + "/#/fleets/other");
        assertThat(browser.text(".error")).contains("There is no such fleet");
    }
}
