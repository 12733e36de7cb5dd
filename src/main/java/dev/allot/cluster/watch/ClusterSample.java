package dev.allot.cluster.watch;

import dev.allot.api.contract.GroupDescription;
import dev.allot.api.limits.Limits;
import dev.allot.api.refusal.Refusal;
import dev.allot.assign.assignments.Assigner;
import dev.allot.cluster.imports.LiveRequests;
import dev.allot.cluster.kafka.KafkaCluster;
import dev.allot.cluster.timeline.Periods;
import dev.allot.cluster.timeline.Timeline;
import dev.allot.cluster.timeline.Timelines;
import dev.allot.core.Budget;
import dev.allot.diagnose.advice.Advice;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.springframework.boot.context.properties.bind.Binder;

/** Reads all of a cluster's groups for one sample, for the command line. */
public final class ClusterSample {
    private static final int READINGS = 30;

    private ClusterSample() {}

    /** It throws a {@link Refusal} if the cluster cannot be read. */
    public static ClusterHealth of(
            KafkaCluster cluster, Duration sample, Binder settings, Assigner assigner, Limits limits) {
        Duration pause = Duration.ofMillis(Math.max(500, sample.toMillis() / READINGS));
        Timelines timelines = new Timelines(
                settings.bindOrCreate("allot.watch", WatchSettings.class)
                        .scope(id -> false, id -> Collections.emptySortedMap()),
                Periods.ofOneSample(sample));
        Timelines.Round round = cluster.ask(reader -> {
            Timelines.Round last = timelines.read(reader, pause, Map.of());
            for (long end = last.at() + sample.toMillis(); last.at() < end; ) {
                Thread.sleep(pause.toMillis());
                last = timelines.read(reader, pause, Map.of());
            }
            return last;
        });
        List<GroupRow> rows = new ArrayList<>();
        round.failed().forEach((id, failure) -> rows.add(GroupRow.unread(id, cluster.explain(failure))));
        round.read().forEach((id, timeline) -> rows.add(row(id, timeline, assigner, limits)));
        return ClusterHealth.of(rows).read(Instant.ofEpochMilli(round.at()), round.leftOut());
    }

    private static GroupRow row(String id, Timeline timeline, Assigner assigner, Limits limits) {
        try {
            GroupDescription group = new LiveRequests(id, false, limits, Budget.UNLIMITED)
                    .ofSample(timeline)
                    .request()
                    .group();
            Advice advice = Advice.of(group, assigner.resolve(group, Budget.UNLIMITED));
            return GroupRow.of(id, advice.evidence(), advice.findings())
                    .with(Figures.of(timeline, advice.evidence().secondsToCatchUp()));
        } catch (Refusal tooLarge) {
            return GroupRow.unread(id, tooLarge.detail());
        }
    }
}
