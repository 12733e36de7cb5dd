package dev.allot.watch;

import dev.allot.advice.Advice;
import dev.allot.contract.Condition;
import dev.allot.contract.GroupDescription;
import dev.allot.core.Budget;
import dev.allot.imports.ImportedGroup;
import dev.allot.imports.LiveGroup;
import dev.allot.imports.Snapshot;
import dev.allot.limits.Limits;
import dev.allot.rebalance.Assigner;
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
