package dev.allot.cluster.steer;

import dev.allot.api.contract.AssignmentRequest;
import dev.allot.cluster.kafka.Snapshot;
import dev.allot.traffic.load.SteeringNote;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * One step for a group.
 *
 * @param request gives these moves when it is posted to /assignments
 * @param owners by partition: the index of its member afterwards
 */
record Proposal(Estimate estimate, AssignmentRequest request, int[] owners) {

    private IntStream moving() {
        return IntStream.range(0, owners.length)
                .filter(at -> owners[at] != estimate.shape().owners().get(at));
    }

    List<SteeringMove> moves() {
        Snapshot.Shape shape = estimate.shape();
        return moving().mapToObj(at -> new SteeringMove(
                        shape.partitions().get(at).topic(),
                        shape.partitions().get(at).partition(),
                        shape.members().get(shape.owners().get(at)).id(),
                        shape.members().get(owners[at]).id()))
                .toList();
    }

    /** The next reader of a partition without a commit might skip records. */
    boolean movesOnlyCommitted(Sight sight) {
        return moving().allMatch(sight.committed()::get);
    }

    /** For a group that still has the members and the partitions that it was made for. */
    boolean isMadeIn(Snapshot.Shape now) {
        return moving().allMatch(at -> now.owners().get(at) == owners[at]);
    }

    boolean isMeantFor(Snapshot.Shape now) {
        return now.partitions().equals(estimate.shape().partitions())
                && now.memberIds().equals(estimate.shape().memberIds());
    }

    SteeringNote note(long now) {
        Snapshot.Shape shape = estimate.shape();
        long[] keys = keys(shape);
        List<SteeringNote.PartitionId> partitions = shape.topics().stream()
                .flatMap(topic -> topic.partitions().stream()
                        .map(each -> new SteeringNote.PartitionId(topic.id(), each.partition())))
                .toList();
        return new SteeringNote(
                now,
                Arrays.stream(keys).sum(),
                moving().mapToObj(at -> new SteeringNote.NotedMove(
                                partitions.get(at), keys[shape.owners().get(at)], keys[owners[at]]))
                        .toList(),
                unusual(partitions.size(), partitions::get, estimate::cost),
                unusual(keys.length, member -> keys[member], estimate::speed));
    }

    static long[] keys(Snapshot.Shape shape) {
        return shape.members().stream()
                .mapToLong(member -> SteeringNote.key(member.id(), member.instanceId()))
                .toArray();
    }

    /** Those that differ from the median by more than a tenth, as multiples of it. */
    private static <K> Map<K, Float> unusual(int count, IntFunction<K> name, IntToDoubleFunction figure) {
        double[] figures = IntStream.range(0, count).mapToDouble(figure).toArray();
        double median = Arrays.stream(figures).sorted().toArray()[count / 2];
        return IntStream.range(0, count)
                .filter(at -> Math.abs(figures[at] / median - 1) > 0.1)
                .boxed()
                .collect(Collectors.toMap(name::apply, at -> (float) (figures[at] / median)));
    }
}
