package dev.allot.cluster.imports;

import static java.util.Objects.requireNonNullElse;

import dev.allot.api.limits.Limits;
import dev.allot.api.refusal.Refusal;
import dev.allot.cluster.kafka.KafkaCluster;
import dev.allot.cluster.timeline.Periods;
import dev.allot.cluster.timeline.Timeline;
import dev.allot.core.Budget;
import dev.allot.diagnose.imports.ImportedGroup;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Imports one group from its cluster. */
public final class LiveImport {
    private static final int LOOKS_PER_SAMPLE = 60;
    private static final long LEAST_PAUSE_MILLIS = 100;
    private static final Duration LONGEST_WAIT = Duration.ofMinutes(1);

    private LiveImport() {}

    /**
     * Reads a consumer group once or, given a time, again and again for so long. Each look has the cluster timeout to
     * itself.
     *
     * @throws Refusal if the cluster cannot be read, has no such consumer group, or the group passes a limit
     */
    public static ImportedGroup of(
            KafkaCluster cluster, String groupId, @Nullable Duration sample, Limits limits, Budget budget) {
        Duration time = requireNonNullElse(sample, Duration.ZERO);
        return cluster.ask(reader -> {
            Timeline timeline = new Timeline(reader.snapshot(groupId), Periods.ofOneSample(time));
            LiveRequests requests = new LiveRequests(groupId, cluster.isManaged, limits, budget);
            // A group past a limit is refused before any waiting.
            ImportedGroup first = requests.ofSample(timeline);
            if (sample == null) {
                return first;
            }
            do {
                Thread.sleep(pause(sample).toMillis());
                timeline.add(reader.snapshot(groupId));
            } while (!isDone(timeline, sample));
            return requests.ofSample(timeline);
        });
    }

    static Duration pause(Duration sample) {
        return Duration.ofMillis(Math.max(LEAST_PAUSE_MILLIS, sample.toMillis() / LOOKS_PER_SAMPLE));
    }

    /** Members that commit rarely get up to four times the sample, but no sample is extended past a minute. */
    public static Duration longest(Duration sample) {
        return Collections.max(List.of(sample, Collections.min(List.of(sample.multipliedBy(4), LONGEST_WAIT))));
    }

    static boolean isDone(Timeline timeline, Duration sample) {
        return timeline.age() >= sample.toMillis()
                && (timeline.age() >= longest(sample).toMillis()
                        || Stream.of(timeline.shape().held())
                                .map(held -> new CommitTiming(timeline, held))
                                .allMatch(timing -> timing.isTimed() || timing.hasLittleWaiting()));
    }
}
