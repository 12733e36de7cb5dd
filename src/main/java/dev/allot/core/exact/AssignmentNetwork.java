package dev.allot.core.exact;

import static dev.allot.core.flow.FlowNetwork.UNLIMITED;
import static dev.allot.core.group.Group.NOBODY;

import dev.allot.core.IntList;
import dev.allot.core.exact.Attempts.Role;
import dev.allot.core.flow.Flow;
import dev.allot.core.flow.FlowNetwork;
import dev.allot.core.flow.Routes;
import dev.allot.core.group.Cohorts;
import dev.allot.core.group.Group;
import dev.allot.core.group.Racks;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The min-cost flow in which lots meet members. It has the parts that sticky and spread share; they add the offers.
 *
 * <pre>
 * lot → owner                 as many as it owns    cost 0
 * lot → former owner                                cost move − 1
 * lot → gate → hub → member                         cost move
 * member → level              one spare partition
 * </pre>
 *
 * Each member demands its quota and each level its spares, so every flow has the most even loads. A move costs more
 * than all returns to former owners can earn, and a cross-rack arc more than all moves together, so the cheapest flow
 * settles the three in that order. Where members share hosts, the spares go by way of those: see {@link SpareArcs}.
 *
 * <p>A pool has a <i>gate</i> for each rack and one for anywhere, which leads to those. That takes lots + hubs
 * arcs, not lots × hubs.
 */
final class AssignmentNetwork {
    static final int NONE = -1;

    /** Which of the two is saved first. */
    enum Priority {
        RACKS,
        MOVES
    }

    private final Group group;
    private final Lots lots;
    private final Hubs hubs;
    private final FlowNetwork network;
    private final @Nullable Attempts attempts;
    private final long moveCost;
    private final long crossRackCost;

    /** By node: the member that it delivers to, or {@link #NONE}. A member's own node is its index. */
    private final IntList memberAt = new IntList();

    private final int firstHubNode;
    private final int[] nodeOfLot;

    /** By stake: the arc to its owner, or {@link #NONE}. */
    private final int[] keepArc;

    /** By member: the arc from its hub, unless it is alone there. */
    private final int[] hubArc;

    /** By rack plus one: its latest gate. Those before {@link #firstGate} belong to earlier pools. */
    private final int[] gateOfRack;

    private final List<SharedCell> sharedCells = new ArrayList<>();

    private int anywhereGate = NONE;
    private int firstGate;
    private int poolsOpened;

    /**
     * Starts with the members, and the ways by which partitions leave them.
     *
     * @param given by cohort: how many partitions each member gets outside this network
     * @param attempts null if there is just one
     */
    AssignmentNetwork(
            Group group,
            Quotas quotas,
            Lots lots,
            Hubs hubs,
            Priority priority,
            int[] given,
            int expectedOffers,
            @Nullable Attempts attempts) {
        this.attempts = attempts;
        Cohorts cohorts = group.cohorts();
        this.group = group;
        this.lots = lots;
        this.hubs = hubs;
        int members = group.memberCount();
        network = new FlowNetwork(
                members + hubs.count() + 2 * lots.count() + quotas.spareOfLevel().length,
                2 * members + lots.count() + expectedOffers,
                group.budget());
        int returnable = 0;
        for (int lot = 0; lot < lots.count(); lot++) {
            returnable += lots.formerOwner(lot) == NOBODY ? 0 : lots.size(lot);
        }
        long lesser = returnable + Arrays.stream(quotas.reluctance()).sum() + 1L;
        long greater = lesser * (group.topics().partitionCount() + 1L);
        moveCost = priority == Priority.MOVES ? greater : lesser;
        crossRackCost = priority == Priority.MOVES ? lesser : greater;
        nodeOfLot = new int[lots.count()];
        keepArc = new int[lots.stakeCount()];
        Arrays.fill(keepArc, NONE);
        hubArc = new int[members];
        gateOfRack = new int[group.racks().count() + 1];

        for (int member = 0; member < members; member++) {
            int cohort = cohorts.of(member);
            network.addNode(given[cohort] - quotas.quotaOfMember()[member]);
        }
        if (priority == Priority.RACKS && group.hosts().matter()) {
            SpareArcs.throughHosts(group, quotas, network);
        } else {
            SpareArcs.toLevels(group, quotas, network);
        }
        for (int node = 0; node < network.nodeCount(); node++) {
            describe(node < members ? node : NONE, Role.FIXED, 0, node);
        }
        firstHubNode = network.nodeCount();
        addHubs();
    }

    private void addHubs() {
        for (int hub = 0; hub < hubs.count(); hub++) {
            int first = hubs.members(hub)[0];
            // A hub with several members is the only one of its cohort and rack.
            int node = hubs.members(hub).length > 1
                    ? addNode(
                            0,
                            NONE,
                            Role.HUB,
                            group.cohorts().of(first) + 1,
                            group.racks().rackOf(first) + 1)
                    : addNode(0, NONE, Role.HUB, 0, first);
            if (hubs.members(hub).length > 1) {
                for (int member : hubs.members(hub)) {
                    hubArc[member] = network.addArc(node, member, UNLIMITED, 0);
                }
            }
        }
    }

    private int addNode(int supply, int member, Role role, int major, int minor) {
        describe(member, role, major, minor);
        return network.addNode(supply);
    }

    private void describe(int member, Role role, int major, int minor) {
        memberAt.add(member);
        if (attempts != null) {
            attempts.name(role, major, minor);
        }
    }

    /** Begins a pool. Its receivers come next, then its lots. */
    void openPool() {
        firstGate = network.nodeCount();
        poolsOpened++;
    }

    /** Lets a hub take partitions of the pool at hand. */
    void addReceiver(int hub, int capacity, int sip) {
        int[] members = hubs.members(hub);
        addReceiver(
                members.length == 1 ? members[0] : firstHubNode + hub,
                group.racks().rackOf(members[0]),
                capacity,
                sip);
    }

    void addReceiver(int node, int rack, int capacity, int sip) {
        if (gateOfRack[rack + 1] < firstGate) {
            addGate(rack);
        }
        network.addArc(gateOfRack[rack + 1], node, capacity, 0, sip);
    }

    private void addGate(int rack) {
        gateOfRack[rack + 1] = addNode(0, NONE, Role.GATE, poolsOpened, rack + 2);
        if (rack != Racks.NO_RACK) {
            if (anywhereGate < firstGate) {
                anywhereGate = addNode(0, NONE, Role.GATE, poolsOpened, 0);
            }
            network.addArc(anywhereGate, gateOfRack[rack + 1], UNLIMITED, 0);
        }
    }

    /** Adds a node that must take {@code floor} partitions for a member, and may take one more. */
    int addCell(int member, int floor) {
        int cell = addNode(-floor, member, Role.CELL, poolsOpened, member);
        network.addArc(cell, member, 1, 0);
        return cell;
    }

    /** Adds a receiver that must take {@code floor} partitions for each of so many of a hub's members, and may take one more. */
    SharedCell addSharedCell(int hub, int members, int floor) {
        int first = hubs.members(hub)[0];
        SharedCell cell = new SharedCell(addNode(-floor * members, NONE, Role.SHARED_CELL, poolsOpened, first));
        network.addArc(cell.node, firstHubNode + hub, members, 0);
        addReceiver(cell.node, group.racks().rackOf(first), (floor + 1) * members, UNLIMITED);
        sharedCells.add(cell);
        return cell;
    }

    /** Offers some of a lot's partitions to the pool's receivers. */
    void addLot(int lot, int supply) {
        nodeOfLot[lot] = addNode(supply, NONE, Role.LOT, 0, lot);

        offerThrough(lot, gateOfRack[Racks.NO_RACK + 1], moveCost);
        for (int rack : group.racks().placement(lots.placement(lot)).racks()) {
            offerThrough(lot, gateOfRack[rack + 1], moveCost);
        }
        offerThrough(lot, anywhereGate, lots.placement(lot) == Racks.UNPLACED ? moveCost : moveCost + crossRackCost);
    }

    private void offerThrough(int lot, int gate, long cost) {
        if (gate >= firstGate) {
            network.addArc(nodeOfLot[lot], gate, UNLIMITED, cost);
        }
    }

    /** Lets a stake's owner keep it, through a node that delivers to that owner. */
    void offerToOwner(int stake, int node, int capacity, int sip) {
        int lot = lots.lotOf(stake);
        keepArc[stake] = network.addArc(nodeOfLot[lot], node, capacity, rackCost(lot, lots.owner(stake), true), sip);
    }

    /** Has the search begin with an offered stake kept whole, unless that costs something. */
    void presumeKept(int stake) {
        if (rackCost(lots.lotOf(stake), lots.owner(stake), true) == 0) {
            network.startFull(keepArc[stake]);
        }
    }

    void offerToOwner(int stake, SharedCell cell) {
        int lot = lots.lotOf(stake);
        keepArc[stake] = cell.offer(
                stake, lot, () -> network.addArc(nodeOfLot[lot], cell.node, 0, rackCost(lot, lots.owner(stake), true)));
        network.widen(keepArc[stake], lots.stakeSize(stake));
    }

    void offerToFormerOwner(int lot, int node, int capacity, int sip) {
        network.addArc(nodeOfLot[lot], node, capacity, rackCost(lot, lots.formerOwner(lot), false) + moveCost - 1, sip);
    }

    private long rackCost(int lot, int member, boolean owner) {
        return group.racks().looksRemote(lots.placement(lot), member, owner) ? crossRackCost : 0;
    }

    Solution solve() {
        return new Solution(attempts == null ? Flow.cheapest(network) : attempts.solve(network));
    }

    /** Empty if the quotas cannot be met. */
    Optional<Solution> solveIfPossible() {
        return Flow.cheapestIfAny(network).map(Solution::new);
    }

    /** The cheapest flow, in the terms that dealing needs. */
    final class Solution {
        /** By stake: how many of its partitions stay with their owner. */
        final int[] kept = new int[keepArc.length];

        /** By hub with several members. */
        private final Takers[] takers = new Takers[hubs.count()];

        private final @Nullable SharedCell[] sharedCellAt = new SharedCell[network.nodeCount()];

        private final Routes routes;

        private Solution(Flow flow) {
            for (int stake = 0; stake < kept.length; stake++) {
                kept[stake] = keepArc[stake] == NONE ? 0 : flow.take(keepArc[stake], lots.stakeSize(stake));
            }
            for (int hub = 0; hub < takers.length; hub++) {
                if (hubs.members(hub).length > 1) {
                    takers[hub] = new Takers(hubs.members(hub), member -> flow.take(hubArc[member], UNLIMITED));
                }
            }
            for (SharedCell cell : sharedCells) {
                cell.oweWhatIsNotKept(lots, kept);
                sharedCellAt[cell.node] = cell;
            }
            routes = flow.routes();
        }

        /** Follows one free partition of a lot to a node that is a hub or delivers to a member. */
        int route(int lot) {
            int node = routes.next(nodeOfLot[lot]);
            while (node >= firstHubNode + takers.length && memberAt(node) == NONE) {
                SharedCell cell = sharedCellAt[node];
                node = cell != null && cell.owes() ? cell.nextMember() : routes.next(node);
            }
            return node;
        }

        /** {@link #NONE} for a hub. */
        int memberAt(int node) {
            return memberAt.get(node);
        }

        Takers takersAt(int hubNode) {
            return takers[hubNode - firstHubNode];
        }
    }
}
