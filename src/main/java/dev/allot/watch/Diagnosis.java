package dev.allot.watch;

import dev.allot.advice.Advice;
import dev.allot.contract.Condition;
import dev.allot.contract.GroupDescription;
import dev.allot.core.Budget;
import dev.allot.core.group.Group;
import dev.allot.evidence.Evidence;
import dev.allot.imports.ImportedGroup;
import dev.allot.imports.LiveGroup;
import dev.allot.imports.Snapshot;
import dev.allot.limits.Limits;
import dev.allot.rebalance.Assigner;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.common.TopicPartition;

/** The one diagnosis, of a stretch of snapshots. */
record Diagnosis(ImportedGroup imported, Advice advice, Evidence evidence) {

    /** Makes them. */
    record Maker(Assigner assigner, Limits limits) {

        Diagnosis of(String groupId, List<Snapshot> stretch, Map<Condition, Set<TopicPartition>> conditions) {
            ImportedGroup imported = LiveGroup.of(groupId, stretch, conditions, limits);
            GroupDescription description = imported.request().group();
            Group group = assigner.resolve(description, Budget.UNLIMITED);
            return new Diagnosis(imported, Advice.of(description, group), new Evidence(description, group));
        }
    }

    boolean findsTrouble() {
        return Status.of(advice.findings().stream()) != Status.HEALTHY;
    }
}
