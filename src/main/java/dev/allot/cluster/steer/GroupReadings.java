package dev.allot.cluster.steer;

import dev.allot.api.contract.GroupDescription;
import dev.allot.cluster.kafka.Snapshot;
import dev.allot.diagnose.evidence.Evidence;
import java.util.List;

/**
 * What the watch has of a group with members.
 *
 * @param all the snapshots of the window
 * @param settled those since the last rebalance
 * @param imported the group as the last diagnosis saw it
 */
public record GroupReadings(List<Snapshot> all, List<Snapshot> settled, GroupDescription imported, Evidence evidence) {

    Snapshot latest() {
        return all.get(all.size() - 1);
    }

    boolean membersChanged() {
        return all.stream()
                .anyMatch(
                        each -> !each.shape().members().equals(latest().shape().members()));
    }
}
