package dev.allot.cluster.imports;

import dev.allot.api.contract.GroupDescription;
import dev.allot.api.limits.Limits;
import dev.allot.cluster.kafka.Snapshot;
import dev.allot.cluster.timeline.Periods;
import dev.allot.cluster.timeline.Timeline;
import dev.allot.core.Budget;
import dev.allot.diagnose.imports.ImportedMember;
import dev.allot.testing.TestService;
import java.time.Duration;
import java.util.List;
import java.util.function.LongFunction;
import java.util.stream.IntStream;
import org.apache.kafka.common.GroupType;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;

/** Live imports of simulated groups, which read one topic. */
final class Samples {
    private Samples() {}

    /** Each member holds the same number of consecutive partitions. */
    static Snapshot snapshot(long millis, List<String> members, long[] committed, long[] ends) {
        List<TopicPartition> partitions = IntStream.range(0, ends.length)
                .mapToObj(number -> new TopicPartition("t", number))
                .toList();
        Snapshot.Shape shape = new Snapshot.Shape(
                List.of(new Snapshot.LiveTopic("t", Uuid.ONE_UUID, partitions, null)),
                partitions,
                members.stream()
                        .map(id -> new ImportedMember(id, null, "consumer-g-1", null, true, null))
                        .toList(),
                IntStream.range(0, ends.length)
                        .mapToObj(at -> at / (ends.length / members.size()))
                        .toList(),
                false,
                "cooperative-sticky",
                GroupType.CLASSIC,
                1,
                0,
                false);
        return new Snapshot(
                millis, millis, shape, committed.clone(), ends.clone(), new long[ends.length], new long[ends.length]);
    }

    /** The function lets so many milliseconds pass, and then looks at the group. */
    static GroupDescription take(Duration sample, LongFunction<Snapshot> lookAfter) {
        Timeline timeline = new Timeline(lookAfter.apply(0), Periods.ofOneSample(sample));
        while (!LiveImport.isDone(timeline, sample)) {
            timeline.add(lookAfter.apply(LiveImport.pause(sample).toMillis()));
        }
        return new LiveRequests("g", false, TestService.sharedBean(Limits.class), Budget.UNLIMITED)
                .ofSample(timeline)
                .request()
                .group();
    }
}
