package dev.allot.cluster.watch;

import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot.GaugeDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshot;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.util.EnumMap;
import java.util.Map;
import java.util.stream.Stream;

/** One series, as of now. */
record Sample(Metric metric, Labels labels, Number value) {
    static MetricSnapshots asSnapshots(Stream<Sample> samples) {
        Map<Metric, GaugeSnapshot.Builder> gauges = new EnumMap<>(Metric.class);
        samples.forEach(sample -> gauges.computeIfAbsent(
                        sample.metric,
                        metric ->
                                GaugeSnapshot.builder().name(metric.fullName()).help(metric.help))
                .dataPoint(new GaugeDataPointSnapshot(sample.value.doubleValue(), sample.labels, null)));
        return new MetricSnapshots(gauges.values().stream()
                .<MetricSnapshot>map(GaugeSnapshot.Builder::build)
                .toList());
    }
}
