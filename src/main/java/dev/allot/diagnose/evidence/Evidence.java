package dev.allot.diagnose.evidence;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.allot.api.contract.Condition;
import dev.allot.api.contract.GroupDescription;
import dev.allot.api.contract.GroupTopic;
import dev.allot.api.contract.Observed;
import dev.allot.core.group.Assignment;
import dev.allot.core.group.Group;
import dev.allot.core.group.Holdings;
import dev.allot.core.group.Member;
import dev.allot.core.group.Topics;
import dev.allot.traffic.load.Weights;
import java.util.Arrays;
import java.util.BitSet;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A group as it stands, with what its readings show of each partition. Amounts are records in the time between the
 * readings, which is called the sample. Capacities are scaled so that the usual member has 1.
 */
public final class Evidence {
    /** Fewer records than this a member say nothing about its load. */
    private static final double HANDFUL = 100;

    private static final double FILE_SECONDS = 600;

    /** A partition in one of these conditions says nothing about its member's pace. */
    private static final List<Condition> NO_PACE = List.of(
            Condition.NOT_COMMITTED,
            Condition.PAST_END,
            Condition.OFFLINE,
            Condition.OPEN_TRANSACTION,
            Condition.PERHAPS_ABORTED,
            Condition.UNMEASURED,
            Condition.NOT_SHOWN);

    public final Group group;
    public final Assignment held;
    public final Observed observed;

    /** The sample's length, where it is known. */
    public final @Nullable Double seconds;

    /** How a watch has found the group to be doing. Null for a paste or a short sample, which are judged here. */
    public final @Nullable PaceVerdict watched;

    /** Null with a single reading. */
    private final double @Nullable [] consumed;

    private final double @Nullable [] lag;
    private final Map<Condition, BitSet> conditions = new EnumMap<>(Condition.class);
    private final BitSet withoutPace = new BitSet();
    private final boolean saysAssign;
    private final boolean saysNoOwners;

    /** A sink connector may commit a partition only when it closes a file. */
    private final boolean isSink;

    final Chance chance;
    private @Nullable List<PeerGroup> peerGroups;

    public Evidence(GroupDescription description, Group given) {
        group = withUsualCapacityOfOne(given);
        held = Assignment.asHeld(group);
        observed = requireNonNullElse(description.observed(), Observed.NOTHING);
        seconds = description.sampleSeconds();
        watched = PaceVerdict.named(observed.pace());
        saysAssign = description.running() != null
                && "assign"
                        .equalsIgnoreCase(
                                String.valueOf(description.running().protocol()).strip());
        isSink = description.running() != null
                && "connect".equalsIgnoreCase(description.running().client());
        lag = byPartition(description, GroupTopic::lag, topic -> null);
        // A topic without `consumed` is taken to keep up.
        consumed = byPartition(description, GroupTopic::consumed, GroupTopic::weights);
        saysNoOwners = description.previous() == null
                && (lag != null || consumed != null)
                && Arrays.stream(held.counts()).sum() == 0;
        chance = hasTwoReadings() ? Chance.in(group.topics()) : Chance.NONE;
        for (Condition condition : Condition.values()) {
            conditions.put(condition, new BitSet());
        }
        markConditions(requireNonNullElse(observed.partitions(), Holdings.EMPTY));
        NO_PACE.forEach(condition -> withoutPace.or(requireNonNull(conditions.get(condition))));
    }

    private static Group withUsualCapacityOfOne(Group group) {
        if (!group.hasCapacities()) {
            return group;
        }
        double[] capacities =
                group.members().stream().mapToDouble(Member::capacity).toArray();
        double usual = Arrays.stream(capacities).sorted().toArray()[(capacities.length - 1) / 2];
        return usual == 1
                ? group
                : Weights.withCapacities(
                        group,
                        Arrays.stream(capacities).map(each -> each / usual).toArray());
    }

    private double @Nullable [] byPartition(
            GroupDescription description,
            Function<GroupTopic, double @Nullable []> field,
            Function<GroupTopic, double @Nullable []> otherwise) {
        if (description.topics().stream().allMatch(topic -> field.apply(topic) == null)) {
            return null;
        }
        double[] values = new double[group.topics().partitionCount()];
        for (GroupTopic topic : description.topics()) {
            double[] given =
                    requireNonNullElse(field.apply(topic), requireNonNullElse(otherwise.apply(topic), new double[0]));
            System.arraycopy(
                    given, 0, values, group.topics().first(group.topics().indexOf(topic.name())), given.length);
        }
        return values;
    }

    private void markConditions(Holdings byCode) {
        List<Condition> all = List.of(Condition.values());
        byCode.forEachKnown(group.topics(), all.stream().map(Condition::code).toList()::indexOf, (index, partition) -> {
            if (index >= 0) {
                requireNonNull(conditions.get(all.get(index))).set(partition);
            }
        });
    }

    /** The readers of one kind, such as the silent ones, from every peer group. */
    public List<Reader> ofAllPeerGroups(Function<PeerGroup, List<Reader>> readers) {
        return peerGroups().stream().map(readers).flatMap(List::stream).toList();
    }

    public boolean hasTwoReadings() {
        return consumed != null;
    }

    boolean knowsLag() {
        return lag != null;
    }

    /** The partition's weight. If there are two readings and no weights, nothing arrived. */
    public double arrived(int partition) {
        return hasTwoReadings() && !group.topics().haveWeights()
                ? 0
                : group.topics().weightOf(partition);
    }

    public double consumed(int partition) {
        return consumed == null ? 0 : consumed[partition];
    }

    /** If the request gives no lag, it is taken to be what arrived and was not read. */
    public double lag(int partition) {
        return lag != null
                ? lag[partition]
                : hasTwoReadings() ? Math.max(0, arrived(partition) - consumed(partition)) : 0;
    }

    /** The sums over some partitions. */
    public RecordCounts recordsOf(int... partitions) {
        return new RecordCounts(
                Arrays.stream(partitions).mapToDouble(this::arrived).sum(),
                Arrays.stream(partitions).mapToDouble(this::consumed).sum(),
                Arrays.stream(partitions).mapToDouble(this::lag).sum());
    }

    public boolean is(Condition condition, int partition) {
        return requireNonNull(conditions.get(condition)).get(partition);
    }

    public int[] where(Condition condition) {
        return requireNonNull(conditions.get(condition)).stream().toArray();
    }

    /** Whether its figures say anything about its reader. */
    public boolean showsPace(int partition) {
        return !withoutPace.get(partition);
    }

    /** Whether what waits in a paste could all be in files that a sink has not closed yet. */
    boolean mayBeInOpenFiles(int... partitions) {
        RecordCounts records = recordsOf(partitions);
        return isSink
                && watched == null
                && records.lag() <= records.arrived() * FILE_SECONDS / requireNonNullElse(seconds, 60.0);
    }

    /** Figures from such readings mix the work of several members with the pauses in between. */
    public boolean isUnsettled() {
        return observed.rebalancing() != null || observed.changedMembers() != null;
    }

    /**
     * Whether the partitions have readers that the request does not name: consumers that call {@code assign()}, or
     * members whose columns were left out of a paste.
     */
    public boolean hasUnknownReaders() {
        if (group.memberCount() > 0) {
            return saysNoOwners;
        }
        return observed.ownersUnknown() != null
                || saysAssign
                || (watched == null && !isUnsettled() && partitions().anyMatch(partition -> consumed(partition) > 0));
    }

    /** The partitions that have a subscriber, or all of them in a group without members. */
    public IntStream partitions() {
        Topics topics = group.topics();
        return IntStream.range(0, topics.count())
                .filter(topic -> group.memberCount() == 0 || group.cohorts().subscriberCount(topic) > 0)
                .flatMap(topic -> IntStream.range(topics.first(topic), topics.end(topic)));
    }

    /** Whether weights or capacities say more of the work than counts do. */
    public boolean knowsLoad() {
        double total = partitions().mapToDouble(this::arrived).sum();
        return (group.topics().haveWeights() || group.hasCapacities())
                && total > (hasTwoReadings() ? HANDFUL * group.memberCount() : 0);
    }

    /** Whether a load is above another by a ratio and, if they count records, by more than chance would give. */
    public boolean exceeds(double load, double other, double ratio) {
        return load > other
                && load >= ratio * other
                && (!hasTwoReadings() || load - other >= Math.max(10 * HANDFUL, 5 * chance.deviation(load)));
    }

    /** How many more samples it takes until the last shrinking backlog is gone. Empty if none shrinks. */
    public OptionalDouble samplesToCatchUp() {
        return ofAllPeerGroups(peerGroup -> peerGroup.catchingUp).stream()
                .mapToDouble(reader -> reader.records().samplesToEnd())
                .max();
    }

    /** The same in seconds. Null unless some shrink and none grows, and the sample's length is known. */
    public @Nullable Double secondsToCatchUp() {
        OptionalDouble samples = samplesToCatchUp();
        return seconds == null || samples.isEmpty() || peerGroups().stream().anyMatch(PeerGroup::losesGround)
                ? null
                : samples.getAsDouble() * seconds;
    }

    /** Empty unless there are two readings of a settled group. */
    public List<PeerGroup> peerGroups() {
        if (peerGroups == null) {
            peerGroups = hasTwoReadings() && !isUnsettled() ? PeerGroup.allOf(this) : List.of();
        }
        return peerGroups;
    }
}
