package dev.allot.api.contract;

import com.fasterxml.jackson.annotation.JsonTypeName;
import dev.allot.api.contract.json.Bulk;
import dev.allot.api.limits.Limit;
import dev.allot.core.group.Topic;
import jakarta.validation.constraints.Min;
import jakarta.validation.constraints.NotNull;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.annotation.JsonDeserialize;

/**
 * A topic that the group may read.
 *
 * @param name Unique among the topics.
 * @param partitions How many partitions it has.
 * @param replicaRacks For each partition, the racks that hold its replicas. A null or empty rack, or an empty list,
 *     means unknown.
 * @param weights For each partition, how much work it is, such as bytes a second or CPU: from 0 to 1e100. If only some topics have weights, the others get the median partition's, with a warning. A `weighted` request without any goes on with those of the group's last assignment,
 *     if that was `weighted` and had some. A new partition then gets its topic's mean, and a new topic the mean of all.
 *     To balance by count, send weights of 1.
 * @param lag For each partition, how many records wait to be read. It serves the diagnosis, and no strategy reads it.
 * @param consumed For each partition, how much was read while its `weights` arrived, in the same unit. It serves the
 *     diagnosis, and no strategy reads it.
 */
@JsonTypeName("Topic")
@Counted(Limit.TOPICS)
public record GroupTopic(
        @NotNull @Name String name,
        @NotNull @Min(1) @Counted(Limit.PARTITIONS) Integer partitions,

        @JsonDeserialize(using = Bulk.ReplicaRacks.class) @Nullable
        List<List<@Nullable String>> replicaRacks,

        @JsonDeserialize(using = Bulk.Amounts.class) double @Nullable [] weights,
        @JsonDeserialize(using = Bulk.Amounts.class) double @Nullable [] lag,
        @JsonDeserialize(using = Bulk.Amounts.class) double @Nullable [] consumed)
        implements CrossChecked {

    public Topic resolve() {
        return new Topic(name, partitions, replicaRacks, weights);
    }

    /** New partitions have unknown racks and the topic's mean weight. */
    public GroupTopic grownTo(int size) {
        List<List<@Nullable String>> racks = replicaRacks == null
                ? null
                : Stream.concat(
                                replicaRacks.stream(),
                                Collections.nCopies(size - partitions, List.<@Nullable String>of()).stream())
                        .toList();
        double[] grown = null;
        if (weights != null) {
            grown = Arrays.copyOf(weights, size);
            Arrays.fill(
                    grown, partitions, size, Arrays.stream(weights).average().orElseThrow());
        }
        return new GroupTopic(name, size, racks, grown, null, null);
    }

    @Override
    public void check(Inspection inspection) {
        checkLength(inspection, "replicaRacks", replicaRacks == null ? null : replicaRacks.size());
        checkLength(inspection, "weights", weights == null ? null : weights.length);
        checkLength(inspection, "lag", lag == null ? null : lag.length);
        checkLength(inspection, "consumed", consumed == null ? null : consumed.length);
    }

    private void checkLength(Inspection inspection, String field, @Nullable Integer length) {
        if (length != null && partitions != null && partitions > 0 && !length.equals(partitions)) {
            inspection.fault(field, "Give one entry for each partition: %d, not %d.".formatted(partitions, length));
        }
    }
}
