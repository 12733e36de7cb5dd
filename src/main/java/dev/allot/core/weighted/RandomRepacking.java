package dev.allot.core.weighted;

import dev.allot.core.IntList;
import java.util.Arrays;
import java.util.SplittableRandom;

/**
 * Escapes a local optimum by a random walk, with a fixed seed so that the answer is repeatable. The walk aims at a load
 * just below the best peak so far. Each turn draws up to ten items from two members, and tries every way to split them
 * between the two. Of the splits that exceed the aim least, it picks one at random.
 *
 * <p>On 100 groups with log-normal weights and mixed subscriptions, it lowers the worst peak from 1.32 to 1.11 times
 * the lower bound.
 */
final class RandomRepacking {
    private static final int ITEMS_AT_ONCE = 10;
    private static final double AIM = 0.998;

    private final Layout layout;
    private final Items items;
    private final int[] members;
    private final SplittableRandom random = new SplittableRandom(1);

    // By place among the members.
    private final IntList[] held;
    private final long[] weights;

    private final IntList pair = new IntList();
    private double bestPeak;

    private RandomRepacking(Layout layout, int[] members) {
        this.layout = layout;
        this.members = members;
        items = layout.items;
        weights = Arrays.stream(members).mapToLong(layout::weight).toArray();
        held = new IntList[members.length];
        for (int place = 0; place < members.length; place++) {
            held[place] = new IntList();
            layout.held(members[place]).forEach(held[place]::add);
        }
        bestPeak = load(heaviest());
    }

    /** Stops early at a peak that is good enough. The layout changes only for the better. */
    static void lowerPeak(Layout layout, int[] members, double goodEnough, Effort effort) {
        RandomRepacking repacking = new RandomRepacking(layout, members);

        while (repacking.bestPeak > goodEnough && effort.remains()) {
            repacking.walk(effort);
        }
    }

    private void walk(Effort effort) {
        int heaviest = heaviest();
        if (load(heaviest) < bestPeak) {
            bestPeak = load(heaviest);
            for (int place = 0; place < members.length; place++) {
                effort.spend(held[place].size());
                for (int i = 0; i < held[place].size(); i++) {
                    layout.move(held[place].get(i), members[place]);
                }
            }
        }
        int one = random.nextInt(3) == 0 ? heaviest : random.nextInt(members.length);
        int other = (one + 1 + random.nextInt(members.length - 1)) % members.length;
        pair.clear();
        draw(one, other, ITEMS_AT_ONCE / 2);
        draw(other, one, ITEMS_AT_ONCE - pair.size());
        share(one, other);
        effort.spend(members.length + 4L * ITEMS_AT_ONCE + (1L << pair.size()));
    }

    /** Takes items that the other member may have too. */
    private void draw(int place, int other, int most) {
        IntList list = held[place];
        for (int tries = Math.min(most, list.size()); tries > 0; tries--) {
            int at = random.nextInt(list.size());
            int item = list.get(at);
            if (items.mayTake(members[other], item)) {
                list.set(at, list.get(list.size() - 1));
                list.removeLast();
                weights[place] -= items.weight[item];
                pair.add(item);
            }
        }
    }

    /** Visits the subsets in Gray code, so that each differs from the last by one item. */
    private void share(int one, int other) {
        long total = 0;
        for (int i = 0; i < pair.size(); i++) {
            total += items.weight[pair.get(i)];
        }
        double roomOfOne = AIM * bestPeak * items.capacity[members[one]] - weights[one];
        double roomOfOther = AIM * bestPeak * items.capacity[members[other]] - weights[other];
        int most = items.cap[members[one]] - held[one].size();
        int fewest = pair.size() - (items.cap[members[other]] - held[other].size());
        int best = 0;
        double leastExcess = Double.POSITIVE_INFINITY;
        int ties = 0;
        long taken = 0;
        for (int step = 1, subset = 0; ; step++) {
            double overOne = Math.max(0, taken - roomOfOne) / items.capacity[members[one]];
            double overOther = Math.max(0, total - taken - roomOfOther) / items.capacity[members[other]];
            double excess = overOne * overOne + overOther * overOther;
            boolean withinCaps = Integer.bitCount(subset) >= fewest && Integer.bitCount(subset) <= most;
            ties = withinCaps && excess < leastExcess ? 0 : ties;
            if (withinCaps && excess <= leastExcess && random.nextInt(++ties) == 0) {
                leastExcess = excess;
                best = subset;
            }
            int flipped = Integer.numberOfTrailingZeros(step);
            if (flipped == pair.size()) {
                break;
            }
            subset ^= 1 << flipped;
            taken += ((subset >> flipped & 1) == 1 ? 1 : -1) * items.weight[pair.get(flipped)];
        }
        for (int i = 0; i < pair.size(); i++) {
            int place = (best >> i & 1) == 1 ? one : other;
            held[place].add(pair.get(i));
            weights[place] += items.weight[pair.get(i)];
        }
    }

    private double load(int place) {
        return weights[place] / items.capacity[members[place]];
    }

    private int heaviest() {
        int heaviest = 0;
        for (int place = 1; place < members.length; place++) {
            heaviest = load(place) > load(heaviest) ? place : heaviest;
        }
        return heaviest;
    }
}
