package dev.allot.page;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.testing.Api;
import dev.allot.testing.Server;
import dev.allot.testing.TestService;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import tools.jackson.databind.JsonNode;

/** Each test starts on the empty page, and must leave no error in the console. */
abstract class OnThePage {
    static final String HOT_KEYS = "One consumer has all the hot keys";
    static final String PASTE_BOX = "Output of the tool";
    static final String SEARCH = "Find a member, host or partition";

    private static TestService service;

    final Browser browser = Browser.shared();

    /** One service for all, with a small history on Redis, and time limits that a loaded machine can keep. */
    private static synchronized Api shared() {
        if (service == null) {
            service = TestService.start(
                    "allot.limits.deadline=100s",
                    "allot.limits.upload-grace=100s",
                    "allot.history.store=redis",
                    "allot.history.budget=2MB",
                    "spring.data.redis.host=127.0.0.1",
                    "spring.data.redis.port=" + Server.redis().port(),
                    "spring.data.redis.timeout=100s",
                    "spring.data.redis.connect-timeout=100s");
        }
        return service.api();
    }

    Api api() {
        return shared();
    }

    @BeforeEach
    void open() {
        browser.resize(1400, 1000);
        browser.visit(api(), api().base() + "/");
    }

    @AfterEach
    void nothingWentWrong() {
        assertThat(browser.complaints()).isEmpty();
    }

    static String resource(String name) {
        try {
            return Files.readString(Path.of("src/test/resources", name));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    void paste(String output) {
        browser.put(PASTE_BOX, output);
        browser.press("Diagnose");
    }

    void useJson(Object request) {
        browser.press("JSON");
        browser.put("Request", request.toString());
        browser.press("Use this group");
    }

    /** The next answer from this path is fetched whole, so that no abort can stop it, and then held back. */
    void hold(String path) {
        browser.run("""
                const [path, real] = [arguments[0], window.fetch];
                window.release = null;
                window.fetch = async (url, options) => {
                  if (url !== path) return real(url, options);
                  window.fetch = real;
                  const response = await real(url, {...options, signal: null});
                  const body = await response.json();
                  await new Promise(resolve => { window.release = resolve; });
                  return {ok: response.ok, status: response.status, headers: response.headers, json: async () => body};
                };""", path);
    }

    void release() {
        Browser.patiently()
                .until(() -> browser.run("return window.release !== null").equals(true));
        browser.driver.executeAsyncScript("window.release(); setTimeout(arguments[0])");
        browser.settle();
    }

    void pick(String groupId) {
        browser.press("History");
        browser.put("Find a group", groupId);
        browser.settle();
        browser.press(groupId);
    }

    /** The group as the page would send it. */
    JsonNode openGroup() {
        browser.press("Diagnosis");
        return Api.JSON.readTree(browser.copied("Copy as curl").lines().toList().get(1));
    }
}
