package dev.allot.cluster.watch;

import static java.util.Objects.requireNonNull;

import dev.allot.cluster.kafka.AdminBrokers;
import dev.allot.cluster.steer.Steering;
import io.prometheus.metrics.model.registry.MultiCollector;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot.GaugeDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshot;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.stereotype.Component;

/**
 * Serves the last readings to Prometheus. It keeps no meters, so whatever leaves the watch leaves the metrics with it.
 */
@Component
class WatchMetrics implements MultiCollector {

    enum Metric {
        STALE("1 if the cluster's latest reading failed or is overdue."),
        READING_AGE_SECONDS("The time since the cluster was last read."),
        READING_DURATION_SECONDS("How long that reading took, diagnosis included."),
        GROUPS("The watched groups, by status."),
        GROUPS_LEFT_OUT("Groups that are not watched, or have no series, because of the limit that the label names."),
        GROUP_STALE("1 for a group whose latest reading failed. It then has only its last findings."),
        FINDING("1 for each finding that has lasted."),
        LAG_RECORDS("The records that wait."),
        LAG_SECONDS("The age of the oldest record that waits."),
        ARRIVAL_RATE("The records that arrive each second."),
        READ_RATE("The records that are committed each second."),
        MEMBERS("The group's members."),
        MEMBERS_NEEDED("What /scale gives with its default parameters."),
        STEERING("1 for the mode of each group that the settings list for steering."),
        STEERING_STEPS("The steps that this replica has ended, by outcome."),
        STEERING_PEAK_LOAD("The busiest member's share of its time before the last step, and after it.");

        final String help;

        Metric(String help) {
            this.help = help;
        }

        String fullName() {
            return "allot_watch_" + name().toLowerCase(Locale.ROOT);
        }
    }

    private record Sample(Metric metric, Labels labels, Number value) {}

    private final Watch watch;
    private final int maxSeries;

    WatchMetrics(Watch watch, WatchSettings settings, ObjectProvider<PrometheusRegistry> registry) {
        this.watch = watch;
        maxSeries = settings.maxSeries();
        registry.ifAvailable(prometheus -> prometheus.register(this));
    }

    @Override
    public MetricSnapshots collect() {
        Map<Metric, GaugeSnapshot.Builder> gauges = new EnumMap<>(Metric.class);
        for (String cluster : watch.names()) {
            for (Sample sample : samples(Labels.of("cluster", cluster), watch.of(cluster))) {
                gauges.computeIfAbsent(
                                sample.metric,
                                metric -> GaugeSnapshot.builder()
                                        .name(metric.fullName())
                                        .help(metric.help))
                        .dataPoint(new GaugeDataPointSnapshot(sample.value.doubleValue(), sample.labels, null));
            }
        }
        return new MetricSnapshots(gauges.values().stream()
                .<MetricSnapshot>map(GaugeSnapshot.Builder::build)
                .toList());
    }

    /** The groups come worst first, so the cap takes the series of those that matter least. */
    private List<Sample> samples(Labels cluster, ClusterWatch watched) {
        Overview overview = watched.overview();
        BiFunction<String, Boolean, Steering> steering = watched.steering.shown();
        List<Sample> samples = new ArrayList<>();
        int capped = 0;
        for (Verdict verdict : overview.groups().values()) {
            List<Sample> ofGroup = samples(
                    cluster.add("group", verdict.row().groupId()),
                    verdict,
                    steering.apply(verdict.row().groupId(), false));
            if (capped == 0 && samples.size() + ofGroup.size() <= maxSeries) {
                samples.addAll(ofGroup);
            } else {
                capped++;
            }
        }
        samples.add(new Sample(Metric.GROUPS_LEFT_OUT, cluster.add("limit", "series"), capped));
        samples.add(new Sample(Metric.GROUPS_LEFT_OUT, cluster.add("limit", "watch"), overview.leftOut()));
        samples.add(new Sample(Metric.STALE, cluster, overview.stale() ? 1 : 0));
        if (overview.readAt() != null) {
            samples.add(
                    new Sample(Metric.READING_AGE_SECONDS, cluster, (AdminBrokers.clock() - overview.readAt()) / 1e3));
            samples.add(new Sample(
                    Metric.READING_DURATION_SECONDS, cluster, overview.took().toNanos() / 1e9));
        }
        ClusterHealth.count(
                        overview.groups().values().stream().map(Verdict::row).toList())
                .forEach((status, count) ->
                        samples.add(new Sample(Metric.GROUPS, cluster.add("status", status), count)));
        return samples;
    }

    /** A stale group keeps its findings, so that losing sight of it resolves no alert. */
    private static List<Sample> samples(Labels group, Verdict verdict, Steering steering) {
        List<Sample> samples = new ArrayList<>();
        verdict.findings().stream()
                .map(held -> group.add("code", held.finding().code())
                        .add("severity", held.finding().severity()))
                .distinct()
                .forEach(labels -> samples.add(new Sample(Metric.FINDING, labels, 1)));
        BiConsumer<Metric, @Nullable Number> add = (metric, value) -> {
            if (value != null) {
                samples.add(new Sample(metric, group, value));
            }
        };

        if (!steering.mode().equals(Steering.OFF)) {
            samples.add(new Sample(Metric.STEERING, group.add("mode", steering.mode()), 1));
            steering.totals()
                    .forEach((outcome, count) ->
                            samples.add(new Sample(Metric.STEERING_STEPS, group.add("outcome", outcome), count)));
            steering.steps().stream()
                    .limit(1)
                    .filter(step -> step.peakAfter() != null)
                    .forEach(step -> {
                        samples.add(
                                new Sample(Metric.STEERING_PEAK_LOAD, group.add("when", "before"), step.peakBefore()));
                        samples.add(new Sample(
                                Metric.STEERING_PEAK_LOAD,
                                group.add("when", "after"),
                                requireNonNull(step.peakAfter())));
                    });
        }
        Figures figures = verdict.row().figures();
        if (verdict.row().stale()) {
            add.accept(Metric.GROUP_STALE, 1);
            return samples;
        }
        add.accept(Metric.LAG_RECORDS, figures.lag());
        add.accept(Metric.LAG_SECONDS, figures.lagSeconds());
        add.accept(Metric.MEMBERS, figures.members());
        if (!verdict.row().status().equals(Status.IDLE.code)) {
            add.accept(Metric.ARRIVAL_RATE, figures.arrivalRate());
            add.accept(Metric.READ_RATE, figures.readRate());
            add.accept(Metric.MEMBERS_NEEDED, verdict.membersNeeded());
        }
        return samples;
    }
}
