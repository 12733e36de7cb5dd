package dev.allot.core.engine;

import static dev.allot.core.group.Group.NOBODY;

import dev.allot.core.Cancellation;
import dev.allot.core.IntList;
import dev.allot.core.exact.StickySolver;
import dev.allot.core.group.Assignment;
import dev.allot.core.group.Group;
import dev.allot.core.group.Member;
import dev.allot.core.group.RuleConflict;
import dev.allot.core.report.Migration;
import java.util.Arrays;
import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Keeps to {@code maxMoves} by going part of the way from the previous state to an exact answer. It takes only moves of
 * that answer, so a series of capped calls makes no more moves in all than one call without a cap.
 *
 * <p>Forced moves come first. Then draining members give partitions, and then the fullest members. If A's move would
 * put B over its cap, B makes one of its own moves too, and so on. Such a series of moves is a <i>trail</i>.
 */
final class MoveCap {
    private final Group group;
    private final Assignment target;
    private final Assignment result;
    private final int[] counts;
    /** By member: the partitions that it has yet to give. The last goes first. */
    private final IntList[] toGive;

    private int moves;

    private MoveCap(Group group, Assignment target) {
        this.group = group;
        this.target = target;
        result = Assignment.asHeld(group);
        toGive = Stream.generate(IntList::new).limit(group.memberCount()).toArray(IntList[]::new);
        IntList optional = new IntList();
        for (int partition = 0; partition < group.topics().partitionCount(); partition++) {
            if (result.memberOf(partition) == NOBODY) {
                result.assign(partition, target.memberOf(partition));
            } else if (result.memberOf(partition) != target.memberOf(partition)) {
                optional.add(partition);
            }
        }
        counts = result.counts();
        moves = Migration.moved(group, result);
        queueNeediestReceiversFirst(optional.toArray());
    }

    static Assignment apply(Group group, Assignment target, int mostMoves) {
        if (Migration.moved(group, target) <= mostMoves) {
            return target;
        }
        MoveCap way = new MoveCap(group, target);
        way.getUnderCaps();
        if (way.moves > mostMoves) {
            return fewestMoves(group, target, mostMoves, way.moves);
        }
        way.spend(mostMoves);
        return way.result;
    }

    /** Each move is ranked by what its receiver has once its earlier ones are made. */
    private void queueNeediestReceiversFirst(int[] partitions) {
        int[] filled = counts.clone();
        long[] keys = new long[partitions.length];
        Arrays.setAll(keys, i -> (long) filled[target.memberOf(partitions[i])]++ << 32 | partitions[i]);
        Arrays.sort(keys);
        for (int i = keys.length - 1; i >= 0; i--) {
            toGive[result.memberOf((int) keys[i])].add((int) keys[i]);
        }
    }

    private void getUnderCaps() {
        for (int member = 0; member < counts.length; member++) {
            while (isOverCap(member)) {
                followTrail(member);
            }
        }
    }

    private void spend(int mostMoves) {
        // A giver's rank is fixed as it joins the queue, and it joins again after each turn.
        record Giver(int member, boolean draining, int count) {}
        PriorityQueue<Giver> givers = new PriorityQueue<>(Comparator.comparing(Giver::draining)
                .thenComparingInt(Giver::count)
                .reversed()
                .thenComparingInt(Giver::member));
        IntConsumer enqueue = member ->
                givers.add(new Giver(member, group.members().get(member).draining(), counts[member]));
        IntStream.range(0, counts.length).forEach(enqueue);
        while (moves < mostMoves && !givers.isEmpty()) {
            int giver = givers.remove().member;
            if (!toGive[giver].isEmpty()) {
                IntList trail = followTrail(giver);
                // If the trail takes too many moves, undo it from the start. Its end stays, and makes room for the next
                // call. A trail that ends where it began may have to be undone whole.
                int last = target.memberOf(trail.get(trail.size() - 1));
                for (int step = 0; step < trail.size() && (moves > mostMoves || isOverCap(last)); step++) {
                    move(trail.get(step), group.ownership().owner(trail.get(step)));
                    moves--;
                }
                enqueue.accept(giver);
            }
        }
    }

    /** The target keeps the caps, so a member that is over its own always has more to give. */
    private IntList followTrail(int giver) {
        Cancellation.check();
        IntList trail = new IntList();
        int member = giver;
        do {
            int partition = toGive[member].removeLast();
            member = target.memberOf(partition);
            move(partition, member);
            moves++;
            trail.add(partition);
        } while (isOverCap(member));
        return trail;
    }

    private void move(int partition, int to) {
        counts[result.memberOf(partition)]--;
        counts[to]++;
        result.assign(partition, to);
    }

    private boolean isOverCap(int member) {
        return counts[member] > group.members().get(member).cap();
    }

    /** The way to the target begins with too many moves, but some other assignment may still keep the rules. */
    private static Assignment fewestMoves(Group group, Assignment target, int mostMoves, int movesOnTheWay) {
        int[] held = Assignment.asHeld(group).counts();
        int[] wanted = target.counts();
        int[] limits = new int[held.length];
        Arrays.setAll(limits, index -> {
            Member member = group.members().get(index);
            return Math.min(member.cap(), member.draining() ? Math.max(held[index], wanted[index]) : Member.NO_CAP);
        });
        Assignment fewest = StickySolver.fewestMoves(group, limits);
        int needed = Migration.moved(group, fewest);
        if (needed > mostMoves) {
            throw RuleConflict.tooFewMoves(Math.min(needed, movesOnTheWay));
        }
        return fewest;
    }
}
