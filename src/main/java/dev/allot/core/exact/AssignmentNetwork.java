package dev.allot.core.exact;

import static dev.allot.core.flow.FlowNetwork.UNLIMITED;
import static dev.allot.core.group.Group.NOBODY;

import dev.allot.core.IntList;
import dev.allot.core.exact.SuccessiveFlows.Role;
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
 * The min-cost flow that decides how many partitions of each class go to each member. One unit of flow is one
 * partition. This class builds what sticky and spread have in common, and each of them adds the arcs that it allows.
 *
 * <pre>
 * path                                                  capacity          cost
 * partition class → owner                               what it owns      0
 * partition class → former owner                                          move − 1
 * partition class → rack node → member class → member                     move
 * member → level                                        one spare         0
 * </pre>
 *
 * <p>Each member demands its quota and each level demands its spares, so every complete flow is as even as the
 * {@link Quotas}. The costs choose among those flows. A return to a former owner saves 1, a move costs more than all
 * returns can save, and a cross-rack read costs more than all moves together. So the cheapest flow has the fewest
 * cross-rack reads, then the fewest moves, then the most returns. {@link Priority#MOVES} swaps the first two. A bundle of joined partitions costs a move for each that changes hands. Where
 * members share hosts, the spares pass through nodes for the hosts: see {@link SpareArcs}.
 *
 * <p>An arc from every partition class to every member class would be too many. So each pool has a <i>rack node</i> for
 * each rack, which leads to the member classes there. A partition class has an arc to the rack node of each of its
 * replicas. It also has one, at the cross-rack cost, to an "anywhere" node that leads to all the rack nodes.
 */
final class AssignmentNetwork {
    static final int NONE = -1;

    /** Whether fewer cross-rack reads or fewer moves matter more. */
    enum Priority {
        RACKS,
        MOVES
    }

    private final Group group;
    private final PartitionClasses partitionClasses;
    private final MemberClasses memberClasses;
    private final FlowNetwork network;
    private final @Nullable SuccessiveFlows attempts;
    private final long moveCost;
    private final long crossRackCost;

    /** By node: the member that it delivers to, or {@link #NONE}. A member's own node is its index. */
    private final IntList memberAt = new IntList();

    private final int firstMemberClassNode;
    private final int[] nodeOfPartitionClass;

    /** By owned part: the arc to its owner, or {@link #NONE}. */
    private final int[] keepArc;

    /** By member: the arc from its member class, unless it is alone there. */
    private final int[] memberClassArc;

    /** By rack plus one: its latest rack node. Those before {@link #firstRackNode} belong to earlier pools. */
    private final int[] rackNodeOfRack;

    private final List<SharedFloorNode> sharedFloorNodes = new ArrayList<>();

    private int anywhereRackNode = NONE;
    private int firstRackNode;
    private int poolsOpened;

    /**
     * Starts with a node for each member and member class, and the arcs for the spares.
     *
     * @param given by cohort: how many partitions each member gets outside this network
     * @param attempts carries the flow over from one network to the next, or null to solve from scratch
     */
    AssignmentNetwork(
            Group group,
            Quotas quotas,
            PartitionClasses partitionClasses,
            MemberClasses memberClasses,
            Priority priority,
            int[] given,
            int expectedOffers,
            @Nullable SuccessiveFlows attempts) {
        this.attempts = attempts;
        Cohorts cohorts = group.cohorts();
        this.group = group;
        this.partitionClasses = partitionClasses;
        this.memberClasses = memberClasses;
        int members = group.memberCount();
        network = new FlowNetwork(
                members + memberClasses.count() + 2 * partitionClasses.count() + quotas.spareOfLevel().length,
                2 * members + partitionClasses.count() + expectedOffers,
                group.budget());
        int returnable = 0;
        long movable = group.topics().partitionCount();
        for (int partitionClass = 0; partitionClass < partitionClasses.count(); partitionClass++) {
            returnable +=
                    partitionClasses.formerOwner(partitionClass) == NOBODY ? 0 : partitionClasses.size(partitionClass);
            movable += (partitionClasses.stakes(partitionClass).ofOwner() - 1L) * partitionClasses.size(partitionClass);
        }
        long lesser = returnable + Arrays.stream(quotas.spareCostOfMember()).sum() + 1L;
        long greater = lesser * (movable + 1);
        moveCost = priority == Priority.MOVES ? greater : lesser;
        crossRackCost = priority == Priority.MOVES ? lesser : greater;
        nodeOfPartitionClass = new int[partitionClasses.count()];
        keepArc = new int[partitionClasses.ownedPartCount()];
        Arrays.fill(keepArc, NONE);
        memberClassArc = new int[members];
        rackNodeOfRack = new int[group.racks().count() + 1];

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
        firstMemberClassNode = network.nodeCount();
        addMemberClasses();
    }

    private void addMemberClasses() {
        for (int memberClass = 0; memberClass < memberClasses.count(); memberClass++) {
            int first = memberClasses.members(memberClass)[0];
            // A member class with several members is the only one of its cohort and rack.
            int node = memberClasses.members(memberClass).length > 1
                    ? addNode(
                            0,
                            NONE,
                            Role.MEMBER_CLASS,
                            group.cohorts().of(first) + 1,
                            group.racks().rackOf(first) + 1)
                    : addNode(0, NONE, Role.MEMBER_CLASS, 0, first);
            if (memberClasses.members(memberClass).length > 1) {
                for (int member : memberClasses.members(memberClass)) {
                    memberClassArc[member] = network.addArc(node, member, UNLIMITED, 0);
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

    /** Begins a pool. Its receivers come next, then its partition classes. */
    void openPool() {
        firstRackNode = network.nodeCount();
        poolsOpened++;
    }

    /** Lets a member class take partitions of the pool at hand. */
    void addReceiver(int memberClass, int capacity, int quantum) {
        int[] members = memberClasses.members(memberClass);
        addReceiver(
                members.length == 1 ? members[0] : firstMemberClassNode + memberClass,
                group.racks().rackOf(members[0]),
                capacity,
                quantum);
    }

    void addReceiver(int node, int rack, int capacity, int quantum) {
        if (rackNodeOfRack[rack + 1] < firstRackNode) {
            addRackNode(rack);
        }
        network.addArc(rackNodeOfRack[rack + 1], node, capacity, 0, quantum);
    }

    private void addRackNode(int rack) {
        rackNodeOfRack[rack + 1] = addNode(0, NONE, Role.RACK_NODE, poolsOpened, rack + 2);
        if (rack != Racks.NO_RACK) {
            if (anywhereRackNode < firstRackNode) {
                anywhereRackNode = addNode(0, NONE, Role.RACK_NODE, poolsOpened, 0);
            }
            network.addArc(anywhereRackNode, rackNodeOfRack[rack + 1], UNLIMITED, 0);
        }
    }

    /** Adds a node that must take {@code floor} partitions for a member, and may take one more. */
    int addFloorNode(int member, int floor) {
        int floorNode = addNode(-floor, member, Role.FLOOR_NODE, poolsOpened, member);
        network.addArc(floorNode, member, 1, 0);
        return floorNode;
    }

    /**
     * Adds one floor node for several members of a class. It must take {@code floor} partitions for each of them, and
     * may take one more for each.
     */
    SharedFloorNode addSharedFloorNode(int memberClass, int members, int floor) {
        int first = memberClasses.members(memberClass)[0];
        SharedFloorNode floorNode =
                new SharedFloorNode(addNode(-floor * members, NONE, Role.SHARED_FLOOR_NODE, poolsOpened, first));
        network.addArc(floorNode.node, firstMemberClassNode + memberClass, members, 0);
        addReceiver(floorNode.node, group.racks().rackOf(first), (floor + 1) * members, UNLIMITED);
        sharedFloorNodes.add(floorNode);
        return floorNode;
    }

    /** Offers {@code supply} partitions of a class to the pool's receivers. */
    void addPartitionClass(int partitionClass, int supply) {
        nodeOfPartitionClass[partitionClass] = addNode(supply, NONE, Role.PARTITION_CLASS, 0, partitionClass);

        long moves = moveCost * partitionClasses.stakes(partitionClass).ofOwner();
        offerThrough(partitionClass, rackNodeOfRack[Racks.NO_RACK + 1], moves);
        for (int rack : group.racks()
                .placement(partitionClasses.placement(partitionClass))
                .racks()) {
            offerThrough(partitionClass, rackNodeOfRack[rack + 1], moves);
        }
        offerThrough(
                partitionClass,
                anywhereRackNode,
                partitionClasses.placement(partitionClass) == Racks.UNPLACED ? moves : moves + crossRackCost);
    }

    private void offerThrough(int partitionClass, int rackNode, long cost) {
        if (rackNode >= firstRackNode) {
            network.addArc(nodeOfPartitionClass[partitionClass], rackNode, UNLIMITED, cost);
        }
    }

    /** Lets an owner keep its part. The node is the owner's own, or one that delivers to it. */
    void offerToOwner(int ownedPart, int node, int capacity, int quantum) {
        int partitionClass = partitionClasses.partitionClassOf(ownedPart);
        keepArc[ownedPart] = network.addArc(
                nodeOfPartitionClass[partitionClass],
                node,
                capacity,
                rackCost(partitionClass, partitionClasses.owner(ownedPart), true),
                quantum);
    }

    /** Starts the flow with the whole part kept, unless that is a cross-rack read. Call it after offering the part. */
    void presumeKept(int ownedPart) {
        if (rackCost(partitionClasses.partitionClassOf(ownedPart), partitionClasses.owner(ownedPart), true) == 0) {
            network.startFull(keepArc[ownedPart]);
        }
    }

    void offerToOwner(int ownedPart, SharedFloorNode floorNode) {
        int partitionClass = partitionClasses.partitionClassOf(ownedPart);
        keepArc[ownedPart] = floorNode.offer(
                ownedPart,
                partitionClass,
                () -> network.addArc(
                        nodeOfPartitionClass[partitionClass],
                        floorNode.node,
                        0,
                        rackCost(partitionClass, partitionClasses.owner(ownedPart), true)));
        network.widen(keepArc[ownedPart], partitionClasses.ownedPartSize(ownedPart));
    }

    void offerToClaimant(int partitionClass, int member, int node, int capacity, int quantum) {
        network.addArc(
                nodeOfPartitionClass[partitionClass],
                node,
                capacity,
                rackCost(partitionClass, member, false)
                        + moveCost * partitionClasses.stakes(partitionClass).movesTo(member)
                        + (member == partitionClasses.formerOwner(partitionClass) ? -1 : 0),
                quantum);
    }

    private long rackCost(int partitionClass, int member, boolean owner) {
        return group.racks().looksRemote(partitionClasses.placement(partitionClass), member, owner) ? crossRackCost : 0;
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
        /** By owned part: how many of its partitions stay with their owner. */
        final int[] kept = new int[keepArc.length];

        /** By member class with several members. */
        private final ReceiverQueue[] queues = new ReceiverQueue[memberClasses.count()];

        private final @Nullable SharedFloorNode[] sharedFloorNodeAt = new SharedFloorNode[network.nodeCount()];

        private final Routes routes;

        private Solution(Flow flow) {
            for (int ownedPart = 0; ownedPart < kept.length; ownedPart++) {
                kept[ownedPart] = keepArc[ownedPart] == NONE
                        ? 0
                        : flow.take(keepArc[ownedPart], partitionClasses.ownedPartSize(ownedPart));
            }
            for (int memberClass = 0; memberClass < queues.length; memberClass++) {
                if (memberClasses.members(memberClass).length > 1) {
                    queues[memberClass] = new ReceiverQueue(
                            memberClasses.members(memberClass), member -> flow.take(memberClassArc[member], UNLIMITED));
                }
            }
            for (SharedFloorNode floorNode : sharedFloorNodes) {
                floorNode.oweWhatIsNotKept(partitionClasses, kept);
                sharedFloorNodeAt[floorNode.node] = floorNode;
            }
            routes = flow.routes();
        }

        /**
         * Follows one partition that is not kept along the flow, and returns the node of its member or member class.
         */
        int route(int partitionClass) {
            int node = routes.next(nodeOfPartitionClass[partitionClass]);
            while (node >= firstMemberClassNode + queues.length && memberAt(node) == NONE) {
                SharedFloorNode floorNode = sharedFloorNodeAt[node];
                node = floorNode != null && floorNode.owes() ? floorNode.nextMember() : routes.next(node);
            }
            return node;
        }

        /** The member that a node delivers to, or {@link #NONE} for a member class. */
        int memberAt(int node) {
            return memberAt.get(node);
        }

        ReceiverQueue queueAt(int memberClassNode) {
            return queues[memberClassNode - firstMemberClassNode];
        }
    }
}
