package dev.allot.core.weighted;

import static dev.allot.core.group.Group.NOBODY;

import dev.allot.core.exact.Room;
import dev.allot.core.exact.StickySolver;
import dev.allot.core.group.Assignment;
import dev.allot.core.group.Group;
import dev.allot.core.group.Member;
import dev.allot.core.group.Ownership;
import dev.allot.core.group.Subgroup;
import dev.allot.core.group.Topic;
import dev.allot.core.group.Topics;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Shares out the partitions that weigh nothing, by count and in proportion to capacity. They form a group of their own
 * for {@link StickySolver}, in which each member's quota is its {@link CountShares share}, rounded either way.
 */
final class Weightless {
    private final Group group;

    /** By partition of {@link #group}: its index in the whole group. */
    private final int[] original;

    /** By partition: its owner, if that member still reads it. */
    private final int[] keeper;

    private final Assignment assignment;

    /** @param assignment has the other partitions, and under caps a place for each of these too */
    Weightless(Group whole, Assignment assignment) {
        Subgroup weightless = Subgroup.of(
                whole, partition -> whole.topics().weightOf(partition) == 0 && whole.hasSubscriber(partition));
        original = weightless.originals();
        this.assignment = assignment;
        int[] taken = assignment.counts();
        Arrays.stream(original)
                .map(assignment::memberOf)
                .filter(member -> member != NOBODY)
                .forEach(member -> taken[member]--);
        List<Member> members = IntStream.range(0, taken.length)
                .mapToObj(index -> {
                    Member member = weightless.group().members().get(index);
                    int room = member.cap() - taken[index];
                    return member.withRules(member.host(), room < original.length ? room : Member.NO_CAP, false);
                })
                .toList();
        // From here on they are shared by count.
        Topics counted = new Topics(weightless.group().topics().all().stream()
                .map(topic -> new Topic(topic.name(), topic.partitions(), topic.replicaRacks(), null))
                .toList());
        group = whole.reading(counted, members).with(weightless.group().ownership());
        keeper = IntStream.range(0, original.length)
                .map(Assignment.asHeld(group)::memberOf)
                .toArray();
    }

    /** The loads are those that the other partitions put on the members. */
    void assign(double[] loads, long movesLeft) {
        if (original.length == 0) {
            return;
        }
        int[] target = target(loads);
        int[] present = new int[target.length];
        long needed = 0;
        for (int partition = 0; partition < target.length; partition++) {
            int placed = assignment.memberOf(original[partition]);
            present[partition] =
                    placed != NOBODY ? placed : keeper[partition] != NOBODY ? keeper[partition] : target[partition];
            needed += moves(partition, target[partition]) - moves(partition, present[partition]);
        }
        int[] result = needed <= movesLeft ? target : partWay(present, target, movesLeft);
        for (int partition = 0; partition < result.length; partition++) {
            assignment.assign(original[partition], result[partition]);
        }
    }

    /**
     * Makes as many of the moves to the target as are allowed, from the fullest members first. Each brings the group
     * nearer to the target, so repeated calls reach it.
     */
    private int[] partWay(int[] present, int[] target, long movesLeft) {
        record PendingMove(int partition, double giversLoad) {}
        List<PendingMove> moves = new ArrayList<>();
        int[] left = counts(keeper);
        for (int partition = 0; partition < present.length; partition++) {
            int giver = present[partition];
            if (giver != target[partition]) {
                moves.add(new PendingMove(
                        partition, left[giver]-- / group.members().get(giver).capacity()));
            }
        }
        moves.sort(Comparator.comparingDouble(PendingMove::giversLoad).reversed());
        int[] counts = counts(present);
        for (PendingMove move : moves) {
            int to = target[move.partition];
            int cost = moves(move.partition, to) - moves(move.partition, present[move.partition]);
            if (cost <= movesLeft && counts[to] < group.members().get(to).cap()) {
                movesLeft -= cost;
                counts[present[move.partition]]--;
                counts[to]++;
                present[move.partition] = to;
            }
        }
        return present;
    }

    private int moves(int partition, int member) {
        return keeper[partition] != NOBODY && keeper[partition] != member ? 1 : 0;
    }

    private int[] counts(int[] memberOf) {
        int[] counts = new int[group.memberCount()];
        Arrays.stream(memberOf).filter(member -> member != NOBODY).forEach(member -> counts[member]++);
        return counts;
    }

    /** By partition: the member that it should end at. */
    private int[] target(double[] loads) {
        CountShares ofAll = new CountShares(group);
        BitSet tooSlow = ofAll.tooSlow();
        if (!tooSlow.isEmpty() && Room.of(without(tooSlow)).shortfall() > 0) {
            tooSlow.clear();
        }
        int[] takers = others(tooSlow);
        CountShares shares = tooSlow.isEmpty() ? ofAll : new CountShares(without(tooSlow));

        // The counts that are good enough.
        int[] fewest = new int[group.memberCount()];
        int[] most = new int[fewest.length];
        for (int taker = 0; taker < takers.length; taker++) {
            double share = shares.of(taker);
            double leeway = Math.max(0.999, Math.min(group.options().toleranceOrDefault(), 0.5) * share);
            fewest[takers[taker]] = (int) Math.ceil(share - leeway);
            most[takers[taker]] = Math.min(
                    (int) (share + leeway), group.members().get(takers[taker]).cap());
        }
        int[] counts = counts(keeper);
        int[] target = keeper.clone();
        if (Arrays.stream(counts).sum() < keeper.length
                || IntStream.range(0, counts.length)
                        .anyMatch(member -> counts[member] < fewest[member] || counts[member] > most[member])) {
            Assignment ofTakers = shares.assign(
                    Arrays.stream(takers).mapToDouble(member -> loads[member]).toArray());
            Arrays.setAll(target, partition -> takers[ofTakers.memberOf(partition)]);
        }
        if (group.hosts().matter()) {
            lightenHosts(target, fewest, most);
        }
        return target;
    }

    /** Among themselves the partitions all weigh the same. */
    private void lightenHosts(int[] target, int[] fewest, int[] most) {
        Items items = new Items(group);
        LoadBounds bounds = new LoadBounds() {
            @Override
            public double ceiling(int member, int heaviestItem) {
                return most[member] * items.weight[0] / items.capacity[member];
            }

            @Override
            public long floor(int member) {
                return fewest[member] * items.weight[0];
            }
        };
        int[] memberOf = Arrays.stream(items.partition)
                .map(partition -> target[partition])
                .toArray();
        double best = HostDescent.bestPeak(new Layout(items, memberOf), bounds);
        Layout layout = new Layout(items, memberOf);
        HostDescent.toCeiling(layout, bounds, (1 + group.options().toleranceOrDefault()) * best, Long.MAX_VALUE);
        for (int item = 0; item < items.count; item++) {
            target[items.partition[item]] = layout.memberOf(item);
        }
    }

    private int[] others(BitSet members) {
        return IntStream.range(0, group.memberCount())
                .filter(member -> !members.get(member))
                .toArray();
    }

    private Group without(BitSet leftOut) {
        int[] members = others(leftOut);
        return Group.of(
                        group.topics(),
                        Arrays.stream(members).mapToObj(group.members()::get).toList())
                .with(group.budget())
                .with(Ownership.of(Arrays.stream(keeper)
                        .map(owner -> Math.max(NOBODY, Arrays.binarySearch(members, owner)))
                        .toArray()));
    }
}
