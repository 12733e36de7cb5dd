package dev.allot.core.exact;

import static dev.allot.core.group.Group.NOBODY;

import dev.allot.core.IntList;
import dev.allot.core.group.Assignment;
import dev.allot.core.group.Group;
import dev.allot.core.group.Hosts;
import dev.allot.core.group.Pools;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * Solves the commonest kind of group without a flow: all members read the same topics, and there are no racks, former owners or moves of different cost. Each member keeps what it holds, up to its quota. The spare partitions go to the lightest hosts and, where
 * those tie, to members that would otherwise have to give a partition up.
 */
final class EqualSubscriptions {
    private EqualSubscriptions() {}

    static boolean appliesTo(Group group, Pools pools) {
        return pools.count() == 1
                && pools.subscriberCount(0) == group.memberCount()
                && !group.racks().matter()
                && !group.ownership().hasFormerOwners()
                && !group.ownership().hasStakes();
    }

    static Assignment solve(Group group, Pools pools, PartitionClasses partitionClasses, Quotas quotas) {
        int[] due = counts(group, partitionClasses, quotas);
        int[] kept = new int[partitionClasses.ownedPartCount()];
        for (int ownedPart = 0; ownedPart < kept.length; ownedPart++) {
            if (partitionClasses.owner(ownedPart) != NOBODY) {
                kept[ownedPart] =
                        Math.min(due[partitionClasses.owner(ownedPart)], partitionClasses.ownedPartSize(ownedPart));
                due[partitionClasses.owner(ownedPart)] -= kept[ownedPart];
            }
        }

        Assignment assignment = Keeper.keep(group, partitionClasses, kept);
        ReceiverQueue receivers =
                new ReceiverQueue(IntStream.range(0, due.length).toArray(), member -> due[member]);
        Dealer dealer = new Dealer(group, assignment);
        for (int topic : pools.topics(0)) {
            dealer.open(topic);
            dealer.dealRest(receivers);
        }
        return assignment;
    }

    /** By member: its quota, with the spare that it gets. */
    private static int[] counts(Group group, PartitionClasses partitionClasses, Quotas quotas) {
        int[] counts = quotas.quotaOfMember().clone();
        int[] candidates = overQuotaFirst(partitionClasses, quotas);
        if (group.hosts().matter()) {
            candidates = lightestHostsFirst(group.hosts(), counts, candidates);
        }
        for (int spare = 0; spare < quotas.spareOfLevel()[0]; spare++) {
            counts[candidates[spare]]++;
        }
        return counts;
    }

    /** The members that may take a spare, beginning with those that hold more than their quota. */
    private static int[] overQuotaFirst(PartitionClasses partitionClasses, Quotas quotas) {
        IntList order = new IntList();
        boolean[] overQuota = new boolean[quotas.quotaOfMember().length];
        for (int ownedPart = 0; ownedPart < partitionClasses.ownedPartCount(); ownedPart++) {
            int owner = partitionClasses.owner(ownedPart);
            if (owner != NOBODY
                    && partitionClasses.ownedPartSize(ownedPart) > quotas.quotaOfMember()[owner]
                    && quotas.extra(owner) > 0) {
                overQuota[owner] = true;
                order.add(owner);
            }
        }
        for (int member = 0; member < overQuota.length; member++) {
            if (!overQuota[member] && quotas.extra(member) > 0) {
                order.add(member);
            }
        }
        return order.toArray();
    }

    /** By the total that each would bring its host to, and otherwise in the given order. */
    private static int[] lightestHostsFirst(Hosts hosts, int[] counts, int[] candidates) {
        double[] totals = hosts.totals(member -> counts[member]);
        long[] keys = new long[candidates.length];
        Arrays.setAll(keys, place -> (long) ++totals[hosts.of(candidates[place])] << 32 | place);
        Arrays.sort(keys);
        return Arrays.stream(keys).mapToInt(key -> candidates[(int) key]).toArray();
    }
}
