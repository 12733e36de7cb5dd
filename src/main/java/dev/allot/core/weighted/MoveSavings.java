package dev.allot.core.weighted;

import static dev.allot.core.group.Group.NOBODY;
import static dev.allot.core.weighted.Items.NONE;
import static java.util.Objects.requireNonNull;

import dev.allot.core.Buckets;
import dev.allot.core.Cancellation;
import dev.allot.core.group.Racks;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Changes that save moves or cross-rack reads, and keep every member within its {@link Tolerances}. */
final class MoveSavings {
    /** How many items on either side of a weight are tried in exchange. */
    private static final int NEIGHBOURS = 4;

    private static final int LOCAL_CANDIDATES = 12;

    private MoveSavings() {}

    /**
     * Members of one kind can exchange their whole shares without changing the balance. This gives each share to the
     * member that already owns most of it, which saves 4% of the moves at a tolerance of 0.
     */
    static int[] matchedToOwners(Items items, int[] memberOf) {
        int[][] kinds = items.membersOfKind;
        int[] kindOf = items.kind;
        record Match(int holder, int owner) {}
        Map<Match, Long> overlaps = IntStream.range(0, items.count)
                .filter(item -> items.owner[item] != NOBODY && kindOf[items.owner[item]] == kindOf[memberOf[item]])
                .mapToObj(item -> new Match(memberOf[item], items.owner[item]))
                .collect(Collectors.groupingBy(match -> match, LinkedHashMap::new, Collectors.counting()));

        Map<Integer, Integer> newHolders = new HashMap<>();
        BitSet taken = new BitSet();
        overlaps.entrySet().stream()
                .sorted(Map.Entry.comparingByValue(Comparator.reverseOrder()))
                .map(Map.Entry::getKey)
                .forEachOrdered(match -> {
                    if (!taken.get(match.owner) && newHolders.putIfAbsent(match.holder, match.owner) == null) {
                        taken.set(match.owner);
                    }
                });
        for (int[] kind : kinds) {
            Iterator<Integer> spare =
                    Arrays.stream(kind).filter(member -> !taken.get(member)).iterator();
            Arrays.stream(kind).forEach(holder -> newHolders.computeIfAbsent(holder, unmatched -> spare.next()));
        }
        return Arrays.stream(memberOf)
                .map(holder -> requireNonNull(newHolders.get(holder)))
                .toArray();
    }

    /** Gives moved items back, outright or for a loose item of like weight. Saves 2 to 4% of moves, half by swaps. */
    static void undoNeedlessMoves(Layout layout, Tolerances limits) {
        for (int before = Integer.MAX_VALUE, pass = 0; layout.moved() < before && pass < 8; pass++) {
            before = layout.moved();
            for (int item = layout.items.count - 1; item >= 0; item--) {
                int owner = layout.items.owner[item];
                if (layout.items.isMoved(item, layout.memberOf(item))
                        && !limits.tryExchange(layout, item, owner, NONE)) {
                    exchange(layout, limits, item, owner, layout::isLoose);
                }
            }
        }
    }

    /**
     * Brings items that change hands anyway to a member beside one of their replicas. On 60 groups in three racks,
     * cross-rack reads fall by about 40%. Most of that comes from the swaps, and 3 points from the plain moves.
     */
    static void preferLocalRacks(Layout layout, Tolerances limits) {
        Items items = layout.items;
        Racks racks = items.group.racks();
        int[][] membersOfRack = Buckets.byKey(
                racks.count(),
                IntStream.range(0, items.memberCount()).map(racks::rackOf).toArray());
        int[] turn = new int[racks.count()];
        for (int index = items.count - 1; index >= 0; index--) {
            int item = index;
            int from = layout.memberOf(item);
            if (!layout.isLoose(item) || !items.isRemote(item, from)) {
                continue;
            }
            IntPredicate losesNothing = back -> layout.isLoose(back)
                    && (!items.isRemote(back, from) || items.isRemote(back, layout.memberOf(back)));
            int owner = items.owner[item];
            if (owner != NOBODY) {
                // The owner could keep this item, and give up one that is local to the receiver. After a scale-out that
                // saves under 1% of the cross-rack reads.
                exchange(
                        layout,
                        limits,
                        item,
                        owner,
                        back -> !items.isRemote(back, from)
                                && (!items.isRemote(item, owner) || items.isRemote(back, owner)));
            }
            for (int rack : racks.placement(items.group.racks().placementOf(items.partition[item]))
                    .racks()) {
                int[] local = membersOfRack[rack];
                for (int tries = Math.min(LOCAL_CANDIDATES, local.length);
                        tries > 0 && layout.memberOf(item) == from;
                        tries--) {
                    int to = local[turn[rack]++ % local.length];
                    if (items.mayTake(to, item) && !exchange(layout, limits, item, to, losesNothing)) {
                        limits.tryExchange(layout, item, to, NONE);
                    }
                }
            }
        }
    }

    private static boolean exchange(Layout layout, Tolerances limits, int item, int to, IntPredicate mayGoBack) {
        Cancellation.check();
        for (boolean upwards : new boolean[] {false, true}) {
            Integer back = item;
            for (int tried = 0, skipped = 0; tried < NEIGHBOURS && skipped < 16 * NEIGHBOURS; ) {
                back = upwards ? layout.held(to).higher(back) : layout.held(to).lower(back);
                if (back == null) {
                    break;
                } else if (!mayGoBack.test(back)) {
                    skipped++;
                } else if (limits.tryExchange(layout, item, to, back)) {
                    return true;
                } else {
                    tried++;
                }
            }
        }
        return false;
    }
}
