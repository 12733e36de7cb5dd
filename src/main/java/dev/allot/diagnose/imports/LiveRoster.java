package dev.allot.diagnose.imports;

import dev.allot.api.limits.Limits;
import dev.allot.core.Budget;
import java.util.List;
import org.apache.kafka.common.GroupType;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Describes a live group without any figures: its topics, its members, who holds what, and what it runs. */
public final class LiveRoster {
    private final GroupDraft draft;
    private final Reading reading = new Reading(0, true, false);

    public LiveRoster(Limits limits, Budget budget) {
        draft = new GroupDraft(new ImportLimits(limits, budget));
        draft.hasAllMembers = true;
        draft.hasAllPartitions = true;
    }

    public void addTopic(String name, int size, @Nullable List<List<@Nullable String>> racks) {
        draft.topic(name).setExactSize(size);
        draft.topic(name).setReplicaRacks(racks);
    }

    public void addMember(ImportedMember member, List<TopicPartition> held) {
        int number = draft.memberIndex.add(member);
        reading.members.add(number);
        held.forEach(partition -> draft.mark(reading, partition, Reading.Mark.of(number, -1, -1, -1)));
    }

    /** The protocol is null for a group that is between the two. */
    public void runs(String assignor, @Nullable GroupType protocol) {
        draft.runningInference.sawAssignor(assignor);
        draft.runningInference.sawProtocol(protocol == GroupType.CLASSIC);
        if (protocol == null) {
            draft.runningInference.sawMixedProtocols();
        }
    }

    public void readsWithoutMembers() {
        draft.readsWithoutMembers = true;
    }

    public ImportedGroup build(String groupId, boolean rebalancing) {
        draft.rebalancing = rebalancing;
        return draft.build(groupId, null, reading);
    }
}
