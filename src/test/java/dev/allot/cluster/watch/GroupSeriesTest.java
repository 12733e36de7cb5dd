package dev.allot.cluster.watch;

import static org.assertj.core.api.Assertions.assertThat;

import io.prometheus.metrics.model.snapshots.Labels;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.MapConfigurationPropertySource;

class GroupSeriesTest {
    private final ModelGroup group = new ModelGroup(0, 2, 1, 10, 200);

    private List<Sample> series(String... settings) {
        Map<String, String> named = Stream.of(settings)
                .map(setting -> setting.split("=", 2))
                .collect(Collectors.toMap(pair -> "w." + pair[0], pair -> pair[1]));
        return GroupSeries.of(
                Labels.EMPTY,
                group.watch.overview(),
                group.watch.steering.shown(),
                new Binder(new MapConfigurationPropertySource(named)).bindOrCreate("w", WatchSettings.class));
    }

    private static List<Long> values(List<Sample> series, Metric metric) {
        return series.stream()
                .filter(sample -> sample.metric() == metric)
                .map(sample -> sample.value().longValue())
                .toList();
    }

    @Test
    void topicsAreExportedByDefaultAndPartitionsWithTheirOwnersOnRequest() {
        group.stuck.set(0);
        group.run(100);

        assertThat(values(series(), Metric.TOPIC_LAG_RECORDS)).containsExactly(group.lag(0) + group.lag(1));
        assertThat(values(series(), Metric.TOPIC_LAG_SECONDS).get(0)).isBetween(90L, 100L);
        assertThat(values(series(), Metric.PARTITION_LAG_RECORDS)).isEmpty();
        assertThat(values(series("metrics=group"), Metric.TOPIC_LAG_RECORDS)).isEmpty();
        List<Sample> all = series("metrics=partition");
        assertThat(values(all, Metric.PARTITION_LAG_RECORDS)).containsExactly(group.lag(0), group.lag(1));
        assertThat(values(all, Metric.PARTITION_COMMITTED_OFFSET))
                .containsExactly(group.committed(0), group.committed(1));
        assertThat(all)
                .filteredOn(sample -> sample.metric() == Metric.PARTITION_END_OFFSET)
                .allMatch(sample -> "consumer-g-1".equals(sample.labels().get("client_id")));
    }

    @Test
    void aTopicWithAnUnknownEndHasNoLag() {
        group.run(100);
        group.places.get(0).log.isReachable = false;
        group.run(10);
        assertThat(values(series("metrics=partition"), Metric.TOPIC_LAG_RECORDS))
                .isEmpty();
        assertThat(values(series("metrics=partition"), Metric.PARTITION_LAG_RECORDS))
                .containsExactly(group.lag(1));
    }

    @Test
    void detailNeverCostsAGroupItsOwnSeries() {
        group.cluster.addStopped("other", () -> 0, "t");
        group.run(100);
        List<Sample> capped = series(
                "metrics=partition", "max-series=" + (series("metrics=group").size() - 1));

        assertThat(values(capped, Metric.LAG_RECORDS)).hasSize(2);
        assertThat(values(capped, Metric.TOPIC_LAG_RECORDS)).hasSize(1);
        assertThat(values(capped, Metric.GROUPS_LEFT_OUT)).containsExactly(0L, 2L, 0L);
    }
}
