package dev.allot.core.exact;

import dev.allot.core.flow.FlowNetwork;
import dev.allot.core.group.Group;
import dev.allot.core.group.Hosts;
import java.util.Arrays;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;

/** The end of an {@link AssignmentNetwork}, where the partitions beyond the members' quotas leave it. */
final class SpareArcs {
    private SpareArcs() {}

    static void toLevels(Group group, Quotas quotas, FlowNetwork network) {
        int firstLevel = network.nodeCount();
        Arrays.stream(quotas.spareOfLevel()).forEach(spare -> network.addNode(-spare));
        for (int member = 0; member < group.memberCount(); member++) {
            if (isOpen(group, quotas, member)) {
                long cost = quotas.spareCostOfMember().length == 0 ? 0 : quotas.spareCostOfMember()[member];
                network.addArc(member, firstLevel + level(group, quotas, member), quotas.extra(member), cost);
            }
        }
    }

    /**
     * Routes the spares from member to host to sink, so that they even out the hosts. These arcs have prior costs,
     * which outrank racks and moves.
     *
     * <p>Each spare costs the total that it brings its host to. On a host whose quotas add up to 6, the first costs 7
     * and the second 8. That minimises the sum of the squares of the hosts' totals.
     *
     * <p>A host may have members in several levels, so one sink takes the spares of all levels. To keep each spare in
     * its own level, a member's arc costs more the higher its quota is, in steps larger than any host's cost.
     */
    static void throughHosts(Group group, Quotas quotas, FlowNetwork network) {
        Hosts hosts = group.hosts();
        double[] totals = hosts.totals(member -> quotas.quotaOfMember()[member]);
        long aboveHosts = group.topics().partitionCount() + group.memberCount() + 1L;
        int[] open = IntStream.range(0, group.memberCount())
                .filter(member -> isOpen(group, quotas, member))
                .toArray();
        IntToLongFunction fullness = member ->
                quotas.quotaOfMember()[member] + (group.members().get(member).draining() ? aboveHosts : 0);
        long[] ranks =
                Arrays.stream(open).mapToLong(fullness).sorted().distinct().toArray();

        int sink = network.addNode(-Arrays.stream(quotas.spareOfLevel()).sum());
        for (int host = 0; host < hosts.count(); host++) {
            network.addNode(0);
        }
        for (int member : open) {
            int host = sink + 1 + hosts.of(member);
            network.setPriorCost(
                    network.addArc(member, host, 1, 0),
                    aboveHosts * Arrays.binarySearch(ranks, fullness.applyAsLong(member)));
            network.setPriorCost(network.addArc(host, sink, 1, 0), (long) ++totals[hosts.of(member)]);
        }
    }

    private static boolean isOpen(Group group, Quotas quotas, int member) {
        return quotas.spareOfLevel()[level(group, quotas, member)] > 0 && quotas.extra(member) > 0;
    }

    private static int level(Group group, Quotas quotas, int member) {
        return quotas.levelOfCohort()[group.cohorts().of(member)];
    }
}
