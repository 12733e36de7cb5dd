package dev.allot.requests;

import static java.util.Objects.requireNonNullElse;

import dev.allot.core.group.Topic;
import dev.allot.core.report.Warning;
import dev.allot.limits.Limit;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.DoubleStream;
import org.jspecify.annotations.Nullable;

/** Reads a request's topics. */
final class TopicsReader {
    private static final List<String> FIELDS = List.of("name", "partitions", "replicaRacks", "weights");
    private static final List<String> REQUIRED = List.of("name", "partitions");

    /** Sums and ratios of such weights stay finite. */
    private static final double HEAVIEST = 1e100;

    private final JsonInput in;
    private final NameLists racks;
    private final Set<String> names = new HashSet<>();

    // Each is counted apart, since the lists may come before the counts that they must match.
    private long partitionCount;
    private long rackLists;
    private long weightCount;

    TopicsReader(JsonInput in, NameLists racks) {
        this.in = in;
        this.racks = racks;
    }

    List<Topic> read() {
        List<Topic> topics = new ArrayList<>();
        if (in.isList()) {
            while (in.nextItem()) {
                Limit.TOPICS.check(in.limits(), topics.size() + 1L);
                new Fields().read().ifPresent(topics::add);
            }
        }
        List<String> unweighted = weightCount == 0
                ? List.of()
                : topics.stream()
                        .filter(topic -> topic.weights() == null)
                        .map(Topic::name)
                        .sorted()
                        .toList();
        if (!unweighted.isEmpty()) {
            in.fault("Give weights for every topic or for none: their unit is unknown. These have none: %s."
                    .formatted(Warning.list(unweighted.stream(), unweighted.size())));
        }
        return topics;
    }

    private final class Fields {
        private @Nullable String name;
        private @Nullable Long partitions;
        private @Nullable List<List<@Nullable String>> replicaRacks;
        private double @Nullable [] weights;

        Optional<Topic> read() {
            in.fields(FIELDS, REQUIRED, field -> {
                switch (field) {
                    case "name" -> name = readName();
                    case "partitions" -> partitions = readPartitions();
                    case "replicaRacks" -> replicaRacks = in.isList() ? readReplicaRacks() : null;
                    default -> weights = in.isList() ? readWeights() : null;
                }
            });
            if (partitions != null && replicaRacks != null) {
                checkLength("replicaRacks", replicaRacks.size(), partitions);
            }
            if (partitions != null && weights != null) {
                checkLength("weights", weights.length, partitions);
            }
            return name == null || partitions == null
                    ? Optional.empty()
                    : Optional.of(new Topic(name, partitions.intValue(), replicaRacks, weights));
        }
    }

    private @Nullable String readName() {
        String name = in.name();
        if (name != null && !names.add(name)) {
            in.fault("The topic '%s' is listed already. List each topic once.".formatted(name));
        }
        return name;
    }

    private @Nullable Long readPartitions() {
        Long partitions = in.whole(1, Integer.MAX_VALUE);
        partitionCount += requireNonNullElse(partitions, 0L);
        Limit.PARTITIONS.check(in.limits(), partitionCount);
        return partitions;
    }

    private List<List<@Nullable String>> readReplicaRacks() {
        List<List<@Nullable String>> lists = new ArrayList<>();
        while (in.nextItem()) {
            Limit.PARTITIONS.check(in.limits(), ++rackLists);
            lists.add(requireNonNullElse(racks.read(), List.of()));
        }
        return lists;
    }

    private double[] readWeights() {
        DoubleStream.Builder weights = DoubleStream.builder();
        while (in.nextItem()) {
            Limit.PARTITIONS.check(in.limits(), ++weightCount);
            weights.add(in.number(0, HEAVIEST, "from 0 to 1e100"));
        }
        return weights.build().toArray();
    }

    private void checkLength(String field, int length, long partitions) {
        if (length != partitions) {
            in.faults()
                    .add(
                            in.pointer() + "/" + field,
                            "Give one entry for each partition: %d, not %d.".formatted(partitions, length));
        }
    }
}
