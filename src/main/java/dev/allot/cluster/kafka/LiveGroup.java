package dev.allot.cluster.kafka;

import static java.util.Objects.requireNonNull;

import dev.allot.api.contract.Condition;
import dev.allot.api.limits.Limits;
import dev.allot.core.Budget;
import dev.allot.diagnose.imports.GroupDraft;
import dev.allot.diagnose.imports.ImportLimits;
import dev.allot.diagnose.imports.ImportedGroup;
import dev.allot.diagnose.imports.Reading;
import dev.allot.diagnose.imports.TopicDraft;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.common.GroupType;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Makes a request of what a cluster has shown of one group. */
public final class LiveGroup {
    private final String groupId;
    private final GroupDraft draft;

    LiveGroup(String groupId, ImportLimits importLimits) {
        this.groupId = groupId;
        draft = new GroupDraft(importLimits);
        draft.hasAllMembers = true;
        draft.hasAllPartitions = true;
    }

    /**
     * From snapshots of the same partitions, the oldest first.
     *
     * @param noted conditions that only a longer watch can see
     */
    public static ImportedGroup of(
            String groupId, List<Snapshot> snapshots, Map<Condition, Set<TopicPartition>> noted, Limits limits) {
        LiveGroup group = new LiveGroup(groupId, new ImportLimits(limits, Budget.UNLIMITED));
        Snapshot oldest = snapshots.get(0);
        Snapshot latest = snapshots.get(snapshots.size() - 1);
        Reading first = snapshots.size() == 1 ? null : group.reading(oldest);
        Reading last = group.reading(latest);
        last.noted.putAll(noted);
        if (first != null) {
            Duration sample = Duration.ofMillis(Math.max(1, latest.millis() - oldest.millis()));
            Series series = new Series(first, sample);
            // There are no commits to time in a group that has stopped.
            if (!latest.shape().members().isEmpty() || !Arrays.equals(oldest.committed(), latest.committed())) {
                Map<TopicPartition, Integer> index = new HashMap<>();
                latest.shape().partitions().forEach(partition -> index.put(partition, index.size()));
                for (Snapshot look : snapshots.subList(1, snapshots.size())) {
                    series.see(
                            partition -> mark(look, requireNonNull(index.get(partition)), Reading.NOBODY),
                            Duration.ofMillis(look.millis() - oldest.millis()));
                }
            }
            series.applyTimings(last, sample);
        }
        return group.build(first, last);
    }

    Reading reading(Snapshot snapshot) {
        Snapshot.Shape shape = snapshot.shape();
        Reading reading = new Reading(0, true, true);
        List<Integer> numbers =
                shape.members().stream().map(draft.memberIndex::add).toList();
        reading.members.addAll(numbers);
        for (Snapshot.LiveTopic live : shape.topics()) {
            TopicDraft topic = draft.topic(live.name());
            topic.setExactSize(live.partitions().size());
            topic.setReplicaRacks(live.racks());
        }
        for (int at = 0; at < snapshot.size(); at++) {
            TopicPartition partition = shape.partitions().get(at);
            int owner = shape.owners().get(at);
            draft.mark(reading, partition, mark(snapshot, at, owner < 0 ? Reading.NOBODY : numbers.get(owner)));
            if (snapshot.ends()[at] < 0) {
                reading.note(Condition.OFFLINE, partition);
            }
            if (snapshot.undecided()[at] > 0) {
                reading.lastStable.put(partition, snapshot.ends()[at] - snapshot.undecided()[at]);
            }
            if (snapshot.starts()[at] >= 0) {
                reading.logStarts.put(partition, snapshot.starts()[at]);
            }
        }
        noteWhatRuns(shape);
        return reading;
    }

    private static Reading.Mark mark(Snapshot snapshot, int partition, int owner) {
        return Reading.Mark.of(owner, snapshot.committed()[partition], snapshot.ends()[partition], -1);
    }

    ImportedGroup build(@Nullable Reading earlier, Reading latest) {
        return draft.build(groupId, earlier, latest);
    }

    private void noteWhatRuns(Snapshot.Shape shape) {
        draft.rebalancing |= shape.rebalancing();
        // A group without members may start again with any protocol and assignor.
        if (!shape.members().isEmpty()) {
            draft.runningInference.sawAssignor(shape.assignor());
            draft.runningInference.sawProtocol(shape.protocol() == GroupType.CLASSIC);
        }
        if (shape.protocol() == null) {
            draft.runningInference.sawMixedProtocols();
        }
    }
}
