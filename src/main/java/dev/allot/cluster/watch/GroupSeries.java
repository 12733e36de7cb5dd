package dev.allot.cluster.watch;

import static java.util.Objects.requireNonNull;

import dev.allot.cluster.kafka.Snapshot;
import dev.allot.cluster.steer.Steering;
import dev.allot.diagnose.imports.ImportedMember;
import io.prometheus.metrics.model.snapshots.Labels;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** The series of one cluster's groups, within the cap. */
final class GroupSeries {
    private final List<Sample> samples = new ArrayList<>();

    private final Labels cluster;
    private final Overview overview;
    private final int maxSeries;

    private GroupSeries(Labels cluster, Overview overview, int maxSeries) {
        this.cluster = cluster;
        this.overview = overview;
        this.maxSeries = maxSeries;
    }

    /** All groups get their own series before any gets its topics', and those come before partitions'. */
    static List<Sample> of(
            Labels cluster, Overview overview, BiFunction<String, Boolean, Steering> steering, WatchSettings settings) {
        GroupSeries series = new GroupSeries(cluster, overview, settings.maxSeries());
        Set<String> unseen = series.add((group, verdict) ->
                ofGroup(group, verdict, steering.apply(verdict.row().groupId(), false)));
        Set<String> undetailed = new HashSet<>();
        if (settings.metrics() != WatchSettings.Detail.GROUP && unseen.isEmpty()) {
            undetailed.addAll(series.add(
                    (group, verdict) -> verdict.backlogs() == null ? List.of() : ofTopics(group, verdict.backlogs())));
        }
        if (settings.metrics() == WatchSettings.Detail.PARTITION && unseen.isEmpty()) {
            undetailed.addAll(series.add((group, verdict) ->
                    verdict.backlogs() == null ? List.of() : ofPartitions(group, verdict.backlogs())));
        }
        series.samples.add(new Sample(Metric.GROUPS_LEFT_OUT, cluster.add("limit", "series"), unseen.size()));
        series.samples.add(new Sample(Metric.GROUPS_LEFT_OUT, cluster.add("limit", "detail"), undetailed.size()));
        series.samples.add(new Sample(Metric.GROUPS_LEFT_OUT, cluster.add("limit", "watch"), overview.leftOut()));
        return series.samples;
    }

    /** The groups come worst first, so the cap takes the series of those that matter least. Returns those that did not fit. */
    private Set<String> add(BiFunction<Labels, Verdict, List<Sample>> level) {
        Set<String> lacking = new HashSet<>();
        overview.groups().forEach((id, verdict) -> {
            List<Sample> more = level.apply(cluster.add("group", id), verdict);
            if (samples.size() + more.size() <= maxSeries) {
                samples.addAll(more);
            } else {
                lacking.add(id);
            }
        });
        return lacking;
    }

    /** A stale group keeps its findings, so that losing sight of it resolves no alert. */
    private static List<Sample> ofGroup(Labels group, Verdict verdict, Steering steering) {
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
        add.accept(Metric.CATCH_UP_SECONDS, figures.catchUpSeconds());
        add.accept(Metric.MEMBERS, figures.members());
        if (!verdict.row().status().equals(Status.IDLE.code)) {
            add.accept(Metric.ARRIVAL_RATE, figures.arrivalRate());
            add.accept(Metric.READ_RATE, figures.readRate());
            add.accept(Metric.MEMBERS_NEEDED, verdict.membersNeeded());
        }
        return samples;
    }

    private static List<Sample> ofTopics(Labels group, Backlogs backlogs) {
        List<Sample> samples = new ArrayList<>();
        for (Snapshot.TopicRange range : backlogs.shape().ranges()) {
            if (range.indexes().allMatch(at -> backlogs.lags()[at] >= 0)) {
                Labels topic = group.add("topic", range.topic().name());
                samples.add(new Sample(
                        Metric.TOPIC_LAG_RECORDS,
                        topic,
                        range.indexes().mapToLong(at -> backlogs.lags()[at]).sum()));
                samples.add(new Sample(
                        Metric.TOPIC_LAG_SECONDS,
                        topic,
                        Arrays.stream(range.of(backlogs.ages())).max().orElse(0)));
            }
        }
        return samples;
    }

    private static List<Sample> ofPartitions(Labels group, Backlogs backlogs) {
        List<Sample> samples = new ArrayList<>();
        Snapshot.Shape shape = backlogs.shape();
        for (int at = 0; at < backlogs.lags().length; at++) {
            TopicPartition partition = shape.partitions().get(at);
            Optional<ImportedMember> owner = Optional.of(shape.owners().get(at))
                    .filter(index -> index >= 0)
                    .map(shape.members()::get);
            Labels labels = group.merge(Labels.of(
                    "topic", partition.topic(),
                    "partition", "" + partition.partition(),
                    "client_id", owner.map(ImportedMember::clientId).orElse(""),
                    "host", owner.map(ImportedMember::host).orElse("")));
            Stream.of(
                            new Sample(Metric.PARTITION_LAG_RECORDS, labels, backlogs.lags()[at]),
                            new Sample(
                                    Metric.PARTITION_LAG_SECONDS,
                                    labels,
                                    backlogs.lags()[at] < 0 ? -1 : backlogs.ages()[at]),
                            new Sample(Metric.PARTITION_COMMITTED_OFFSET, labels, backlogs.committed()[at]),
                            new Sample(Metric.PARTITION_END_OFFSET, labels, backlogs.ends()[at]))
                    .filter(sample -> sample.value().doubleValue() >= 0)
                    .forEach(samples::add);
        }
        return samples;
    }
}
