package dev.allot.page;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.InstanceOfAssertFactories.LONG;

import dev.allot.cluster.watch.LiveCase;
import dev.allot.plugin.Broker;
import dev.allot.plugin.BusyGroup;
import dev.allot.plugin.Feed;
import dev.allot.testing.Api;
import dev.allot.testing.TestService;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.kafka.clients.admin.NewTopic;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The Cluster tab, on a real broker with real consumers. */
class ClusterPageIT extends OnThePage {
    private static final String SAMPLE_TIME = "Sample time, seconds";

    private static Broker broker;
    private static TestService service;

    @BeforeAll
    static void start() throws Exception {
        broker = new Broker();
        service = TestService.start(
                "allot.clusters.local.bootstrap.servers=" + broker.address(),
                "allot.limits.cluster-timeout=100s",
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
        Map<String, String> quick = Map.of("auto.commit.interval.ms", "500", "heartbeat.interval.ms", "300");
        try (LiveCase sick = new LiveCase(broker, "sick", quick)) {
            String markup = "<b>resting</b>";
            broker.admin
                    .createTopics(List.of(new NewTopic("quiet", 1, (short) 1)))
                    .all()
                    .get();
            broker.commit(markup, "quiet", 1, 0);
            sick.begin(LiveCase.Trouble.STUCK, Duration.ZERO);
            // The groups of other tests have stopped, and may be critical too.
            Browser.patiently().until(() -> browser.column("Groups", "Status").contains("critical Stuck partition"));
            assertThat(browser.column("Groups", "")).containsSubsequence("sick", markup);
            assertThat(browser.text(".counts")).containsPattern("[1-3] critical");

            browser.type("Find a group, status or finding", " RESTING");
            assertThat(browser.column("Groups", "")).containsExactly(markup);
            browser.type("Find a group, status or finding", "stuck partition");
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

            browser.press("See what moved");
            assertThat(browser.text("#view")).contains("Generation 1", "steered");
            browser.press("Pause");
            Browser.patiently().until(() -> browser.text(".steering").contains("Steering is paused"));
        }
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
