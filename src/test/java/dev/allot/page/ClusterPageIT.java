package dev.allot.page;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.InstanceOfAssertFactories.LONG;

import dev.allot.cluster.watch.LiveCase;
import dev.allot.plugin.Broker;
import dev.allot.plugin.BusyGroup;
import dev.allot.plugin.Feed;
import dev.allot.testing.Api;
import dev.allot.testing.TestService;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.zip.DeflaterInputStream;
import org.apache.kafka.clients.admin.NewTopic;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.By;
import tools.jackson.databind.JsonNode;

/** The Cluster tab, on a real broker with real consumers. */
@Tag("long")
class ClusterPageIT extends OnThePage {
    private static final String SAMPLE_TIME = "Sample time, seconds";

    private static final String FIND = "Find a group, topic, status or finding";
    private static final Map<String, String> QUICK =
            Map.of("auto.commit.interval.ms", "500", "heartbeat.interval.ms", "300");

    private static Broker broker;
    private static TestService service;

    @BeforeAll
    static void start() throws Exception {
        broker = new Broker();
        service = TestService.start(
                "allot.clusters.local.bootstrap.servers=" + broker.address(),
                "allot.clusters.mirror.bootstrap.servers=" + broker.address(),
                "allot.limits.cluster-timeout=20s",
                "allot.limits.deadline=100s",
                "allot.watch.interval=1s",
                "allot.watch.window=15s",
                "allot.steer.local.groups=steered");
    }

    @AfterAll
    static void stop() {
        service.close();
        broker.close();
    }

    @Override
    Api api() {
        return service.api();
    }

    @Test
    void opensOnTheOverviewWhichFollowsTheGroupsByItself() throws Exception {

        try (LiveCase sick = new LiveCase(broker, "sick", QUICK)) {
            String markup = "<b>critical-resting</b>";
            broker.admin
                    .createTopics(List.of(new NewTopic("quiet", 1, (short) 1)))
                    .all()
                    .get();
            broker.commit(markup, "quiet", 1, 0);
            sick.begin(LiveCase.Trouble.STUCK, Duration.ZERO);
            // The groups of other tests have stopped, and may be critical too.
            Browser.patiently().until(() -> browser.column("Groups", "Status").contains("critical Stuck partition"));
            assertThat(browser.column("Groups", "")).containsSubsequence("sick", markup);
            assertThat(browser.text(".counts:not(.clusters)")).containsPattern("[1-5] critical");

            Browser.patiently()
                    .until(() -> browser.text(".clusters").matches("local \\d critical mirror \\d critical"));
            browser.driver
                    .findElement(By.cssSelector(".counts:not(.clusters) button"))
                    .click();
            browser.settle();
            assertThat(browser.column("Groups", "")).contains("sick").doesNotContain(markup);
            browser.driver
                    .findElement(By.cssSelector(".counts:not(.clusters) button"))
                    .click();
            for (String words : List.of("crit stuc", "partition")) {
                browser.type(FIND, words);
                assertThat(browser.column("Groups", "")).as(words).containsExactly("sick");
            }
            browser.type(FIND, "quie");
            assertThat(browser.column("Groups", "")).containsExactly(markup);
            browser.type(FIND, " RESTING");
            assertThat(browser.column("Groups", "")).containsExactly(markup);
            browser.type(FIND, "stuck partition");
            browser.resize(390, 800);
            assertThat(browser.run("return document.documentElement.scrollWidth"))
                    .isEqualTo(390L);

            browser.press("sick");
            assertThat(browser.text(".health")).contains("critical", "Stuck partition, since", "Lag, time");
            assertThat(browser.run("return document.querySelector('polyline').points.length"))
                    .asInstanceOf(LONG)
                    .isGreaterThan(5);
            assertThat(browser.text(".findings")).contains("Stuck partition");
            browser.reload();
            assertThat(browser.text(".health")).contains("critical");
            browser.back();
            assertThat(browser.column("Groups", "")).containsExactly("sick");
        }
    }

    @Test
    void showsWhatSteeringMovedAndPausesIt() throws Exception {
        Map<String, String> settings = Map.of(
                "group.protocol",
                "consumer",
                "group.remote.assignor",
                "allot-weighted",
                "auto.commit.interval.ms",
                "500",
                "max.poll.records",
                "25");
        try (LiveCase hot = new LiveCase(broker, "steered", settings)) {
            hot.begin(LiveCase.Trouble.HOT_KEYS, Duration.ZERO);
            Browser.patiently().until(() -> browser.column("Groups", "").contains(hot.id));
            browser.press(hot.id);
            Browser.patiently().until(() -> browser.text(".steering").contains("See what moved"));
            // At first each member held two partitions.
            Browser.patiently().until(() -> {
                List<String> held = hot.readers.all.stream()
                        .map(reader -> "" + reader.held.size())
                        .sorted()
                        .toList();
                List<String> shown = browser.column("Members", "Partitions").stream()
                        .map(cell -> cell.split(" ", 2)[0])
                        .sorted()
                        .toList();
                return !held.equals(List.of("2", "2", "2")) && shown.equals(held);
            });

            browser.press("See what moved");
            assertThat(browser.text("#view"))
                    .contains("Generation 1", "steered")
                    .doesNotContain("first assignment");
            JsonNode step = api().get("/clusters/local/groups/steered/health")
                    .ok()
                    .at("/steering/steps")
                    .valueStream()
                    .filter(made -> made.path("generation").asInt() == 1)
                    .findFirst()
                    .orElseThrow();
            JsonNode recorded =
                    api().get("/groups/kafka:local:steered/generations/1").ok();
            assertThat(api().post("/comparisons", recorded.get("request"))
                            .ok()
                            .at("/current/metrics/load/max")
                            .asDouble())
                    .isCloseTo(step.get("peakBefore").asDouble(), within(0.006));
            browser.press("Pause");
            Browser.patiently().until(() -> browser.text(".steering").contains("Steering is paused"));
            browser.visit(api(), api().base() + "/#/clusters/local");
            browser.type(FIND, "paused");
            assertThat(browser.column("Groups", "Status"))
                    .singleElement()
                    .asString()
                    .contains("Steering is paused");
        }
    }

    @Test
    void aLinkLeadsToTheGroupAsItIsNowAndAnEditMakesACopy() throws Exception {
        try (LiveCase group = new LiveCase(broker, "linked.", QUICK)) {
            browser.visit(api(), api().base() + "/#/clusters/mirror");
            Browser.patiently().until(() -> browser.column("Groups", "").contains(group.id));
            browser.reload();
            browser.press(group.id);
            String link = browser.copied("Copy link");
            assertThat(link).endsWith("/#/clusters/mirror/groups/linked.");

            group.begin(LiveCase.Trouble.STUCK, Duration.ZERO);
            browser.visit(api(), link);
            Browser.patiently().until(() -> {
                // One look at both, since the page may change between two.
                String page = browser.text(".health, #view");
                if (page.contains("Wait before you act")) {
                    assertThat(page).containsAnyOf("Wait for more readings", "Working");
                }
                return browser.text(".findings").contains("Stuck partition");
            });

            browser.press("Edit");
            browser.enter("Number of members", "9");
            assertThat(browser.focused()).isEqualTo("Number of members");
            assertThat(browser.text("main"))
                    .contains("This is a copy", "9 members")
                    .doesNotContain("Lag, time");
            browser.press("Back to the live group");
            assertThat(browser.text(".health")).contains("Stuck partition");
        }
    }

    @Test
    void aLinkOfTheReleaseBeforeFollowsTheGroupOrElseShowsWhatItHeld() throws IOException {
        broker.createTopic("old", 1);
        broker.commit("of-0.3", "old", 1, 0);
        String base =
                "{'name': '%s', 'source': 'Cluster local', 'watchedIn': 'local', 'warnings': [], 'request': {'topics': [{'name': 'old', 'partitions': 1}], 'members': [{'id': 'former'}]}}";
        String rest = packed("{'opening': null, 'edits': [], 'view': 'diagnosis'}");
        Browser.patiently()
                .until(() -> api().get("/clusters/local/groups/of-0.3/health").status() == 200);

        browser.visit(api(), api().base() + "/#" + rest + "." + packed(base.formatted("of-0.3")));
        assertThat(browser.text(".heading")).contains("0 members");
        browser.visit(api(), api().base() + "/#" + rest + "." + packed(base.formatted("long-gone")));
        assertThat(browser.text("main")).contains("The group has gone", "1 member");
    }

    private static String packed(String singleQuoted) throws IOException {
        byte[] json = singleQuoted.replace('\'', '"').getBytes(UTF_8);
        return Base64.getUrlEncoder()
                .withoutPadding()
                .encodeToString(new DeflaterInputStream(new ByteArrayInputStream(json)).readAllBytes());
    }

    @Test
    void saysWhenTheBrokerIsAwayAndWhenTheGroupHasGone() throws Exception {
        broker.createTopic("kept", 1);
        broker.commit("outlasts", "kept", 1, 0);
        browser.visit(api(), api().base() + "/#/clusters/local/groups/outlasts");
        Browser.patiently().until(() -> browser.text("#view").contains("needs none at present"));
        assertThat(browser.text("main")).contains("idle").doesNotContain("critical");

        broker.server.stop();
        try {
            Browser.patiently().until(() -> browser.text(".health").contains("These figures are stale"));
            assertThat(browser.text(".health")).contains("The cluster 'local' could not be read");
            Browser.patiently().until(() -> browser.text("#view").contains("No advice"));
            assertThat(browser.text("#view")).contains("The last reading").doesNotContain("Change nothing");
        } finally {
            broker.server.start();
        }
        Browser.patiently().until(() -> browser.text(".health").contains("idle"));
        broker.admin.deleteConsumerGroups(List.of("outlasts")).all().get();
        Browser.patiently().until(() -> browser.text(".health").contains("The group has gone"));
        assertThat(browser.text("#view")).doesNotContain("The group now");
    }

    @Test
    void samplesALiveGroupAndShowsItsHotConsumer() throws Exception {
        try (Feed feed = new Feed(broker, "clicks", new double[] {400, 400, 10, 10});
                BusyGroup group = new BusyGroup(broker, "live", feed, new double[4])) {
            Map<String, Object> settings = Map.of(
                    "partition.assignment.strategy",
                    "org.apache.kafka.clients.consumer.RangeAssignor",
                    "heartbeat.interval.ms",
                    200,
                    "auto.commit.interval.ms",
                    100);
            group.join(1, settings, UnaryOperator.identity());
            group.join(1, settings, UnaryOperator.identity());
            Browser.patiently().until(() -> group.counts().equals(List.of(2L, 2L)));

            browser.press("Take a sample");
            browser.enter(SAMPLE_TIME, "61");
            assertThat(browser.text(".rule")).isEqualTo("A whole number from 0 to 60 seconds.");

            browser.enter(SAMPLE_TIME, "60");
            browser.button("live").click();
            Browser.patiently()
                    .until(() -> browser.run("return document.querySelector('progress').position > 0")
                            .equals(true));
            assertThat(browser.text(".loading")).contains("Reading live.", "The second reading is in about");
            browser.press("Cancel");
            assertThat(browser.texts(".loading, .error, #view")).isEmpty();

            browser.enter(SAMPLE_TIME, "3");
            browser.press("live");
            assertThat(browser.text(".heading"))
                    .contains("Cluster local, sampled for 3 s", "live", "2 members · 4 partitions", "range");
            assertThat(browser.column("Members", "Partitions")).containsExactly("2 clicks 0–1", "2 clicks 2–3");
            assertThat(browser.texts(".now tr.flagged")).first().asString().contains("clicks 0–1", "127.0.0.1");
        }
    }
}
