package dev.allot.cluster.imports;

import static dev.allot.api.http.ProblemType.CLUSTER_UNAVAILABLE;
import static dev.allot.api.http.ProblemType.INVALID_REQUEST;
import static dev.allot.api.http.ProblemType.LIMIT_EXCEEDED;
import static dev.allot.api.http.ProblemType.NOT_FOUND;

import dev.allot.api.http.Refuses;
import dev.allot.api.limits.Limits;
import dev.allot.cluster.kafka.ClusterReader;
import dev.allot.cluster.kafka.Clusters;
import dev.allot.cluster.kafka.KafkaCluster;
import dev.allot.core.Budget;
import dev.allot.diagnose.imports.ImportedGroup;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.validation.constraints.Max;
import jakarta.validation.constraints.Min;
import java.time.Duration;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.apache.kafka.clients.admin.GroupListing;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestAttribute;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/clusters")
@Tag(name = "Imports")
class ClusterController {
    /**
     * A Kafka cluster that the operator configured.
     *
     * @param name The name that the operator gave it.
     */
    record Cluster(String name) {}

    /**
     * The clusters that can be imported from.
     *
     * @param items In name order. There are none by default.
     */
    record ClusterList(List<Cluster> items) {}

    /**
     * A consumer group in a cluster.
     *
     * @param groupId Its id.
     * @param protocol `classic`, or `consumer` for the protocol of KIP-848. Older brokers do not say.
     * @param state Such as `stable` or `empty`.
     */
    record ClusterGroup(
            String groupId,
            @Nullable String protocol,
            @Nullable String state) {}

    /**
     * A cluster's consumer groups.
     *
     * @param items In the order of their ids.
     */
    record ClusterGroupList(List<ClusterGroup> items) {}

    private final Clusters clusters;
    private final Limits limits;

    ClusterController(Clusters clusters, Limits limits) {
        this.clusters = clusters;
        this.limits = limits;
    }

    /**
     * List the configured clusters.
     *
     * @return Their names.
     */
    @GetMapping
    ClusterList listClusters() {
        return new ClusterList(clusters.all().stream()
                .map(KafkaCluster::name)
                .map(Cluster::new)
                .toList());
    }

    /**
     * List a cluster's consumer groups.
     *
     * @param name A configured cluster.
     * @return The groups.
     */
    @GetMapping("/{name}/groups")
    @Refuses({NOT_FOUND, CLUSTER_UNAVAILABLE})
    ClusterGroupList listClusterGroups(@PathVariable String name) {
        Collection<GroupListing> groups = clusters.ask(name, cluster -> cluster.ask(ClusterReader::consumerGroups));
        return new ClusterGroupList(groups.stream()
                .sorted(Comparator.comparing(GroupListing::groupId))
                .map(group -> new ClusterGroup(group.groupId(), label(group.type()), label(group.groupState())))
                .toList());
    }

    private static @Nullable String label(Optional<? extends Enum<?>> value) {
        return value.map(known -> known.name().toLowerCase(Locale.ROOT).replace('_', '-'))
                .orElse(null);
    }

    /**
     * Import a group from a cluster. It reads members, racks, the current assignment, partition counts, lag and what
     * the group runs, and changes nothing.
     *
     * @param name A configured cluster.
     * @param groupId The group's id, percent-encoded.
     * @param sampleMs Take two readings this far apart, which give `weights` and `consumed`. It watches the members'
     *     commits meanwhile, and waits up to four times as long, within a minute, for those that commit rarely.
     * @return A ready request.
     */
    @GetMapping("/{name}/groups/{groupId}")
    @Refuses({INVALID_REQUEST, NOT_FOUND, LIMIT_EXCEEDED, CLUSTER_UNAVAILABLE})
    ImportedGroup importClusterGroup(
            @PathVariable String name,
            @PathVariable String groupId,
            @RequestParam(required = false) @Min(1) @Max(60_000) @Nullable Long sampleMs,
            @RequestAttribute Budget budget) {
        Duration sample = sampleMs == null ? null : Duration.ofMillis(sampleMs);
        return clusters.ask(name, cluster -> LiveImport.of(cluster, groupId, sample, limits, budget));
    }
}
