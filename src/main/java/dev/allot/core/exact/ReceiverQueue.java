package dev.allot.core.exact;

import dev.allot.core.IntList;
import dev.allot.core.Tally;
import java.util.function.IntUnaryOperator;

/**
 * Chooses which member of a class gets the next partition. The flow has said how many each member is due in all, but
 * not of which topics. A partition goes to a member that has the fewest of its topic and, among those, to the one that
 * is due the most. Otherwise a member that is due many would be left with nothing but the last topics.
 *
 * <p>The members are kept sorted by what they are due. A <i>sweep</i> goes through them in that order, and gives one
 * partition to each whose count of the topic is at most {@code bar}. The bar starts at 0 and rises by 1 with each
 * sweep. A member is skipped at most once for each partition that it has, so the whole deal takes linear time.
 */
final class ReceiverQueue {
    /** Most due first. */
    private final int[] members;

    private final int[] due;

    /** By amount: how many members are due at least that, which is where their run in {@code members} ends. */
    private final int[] runEnd;

    /** The places served in this sweep. They are put back in order when it ends. */
    private final IntList served = new IntList();

    private int topic = -1;
    private int bar;
    private int place;

    ReceiverQueue(int[] memberClass, IntUnaryOperator dueOfMember) {
        int[] amounts = new int[memberClass.length];
        int most = 0;
        for (int i = 0; i < memberClass.length; i++) {
            amounts[i] = dueOfMember.applyAsInt(memberClass[i]);
            most = Math.max(most, amounts[i]);
        }
        runEnd = new int[most + 2];
        for (int amount : amounts) {
            runEnd[amount]++;
        }
        for (int amount = most - 1; amount >= 0; amount--) {
            runEnd[amount] += runEnd[amount + 1];
        }
        members = new int[memberClass.length];
        due = new int[memberClass.length];
        int[] next = runEnd.clone();
        for (int i = 0; i < memberClass.length; i++) {
            int at = next[amounts[i] + 1]++;
            members[at] = memberClass[i];
            due[at] = amounts[i];
        }
    }

    /** Picks the member for a partition of the topic, given how many each member has of it. */
    int next(int topic, Tally counts) {
        if (topic != this.topic) {
            this.topic = topic;
            startSweep(0);
        }
        while (true) {
            if (place == runEnd[1]) {
                startSweep(bar + 1);
            }
            int candidate = place++;
            if (counts.get(members[candidate]) <= bar) {
                served.add(candidate);
                return members[candidate];
            }
        }
    }

    private void startSweep(int newBar) {
        while (!served.isEmpty()) {
            int at = served.removeLast();
            int last = --runEnd[due[at]];
            int member = members[at];
            members[at] = members[last];
            members[last] = member;
            due[last]--;
        }
        bar = newBar;
        place = 0;
    }
}
