package dev.allot.cluster.watch;

import dev.allot.api.contract.Condition;
import dev.allot.api.contract.GroupDescription;
import dev.allot.api.limits.Limits;
import dev.allot.assign.assignments.Assigner;
import dev.allot.cluster.kafka.LiveGroup;
import dev.allot.cluster.kafka.Snapshot;
import dev.allot.core.Budget;
import dev.allot.diagnose.advice.Advice;
import dev.allot.diagnose.imports.ImportedGroup;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.common.TopicPartition;

/** Turns a group's snapshots into a request, so that a watched group is judged by the same rules as a posted one. */
record Diagnoser(Assigner assigner, Limits limits) {

    Diagnosis diagnose(String groupId, List<Snapshot> stretch, Map<Condition, Set<TopicPartition>> conditions) {
        ImportedGroup imported = LiveGroup.of(groupId, stretch, conditions, limits);
        GroupDescription description = imported.request().group();
        return new Diagnosis(imported, Advice.of(description, assigner.resolve(description, Budget.UNLIMITED)));
    }
}
