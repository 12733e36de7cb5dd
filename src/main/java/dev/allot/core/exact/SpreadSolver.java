package dev.allot.core.exact;

import static dev.allot.core.flow.FlowNetwork.UNLIMITED;
import static dev.allot.core.group.Group.NOBODY;

import dev.allot.core.Cancellation;
import dev.allot.core.IntList;
import dev.allot.core.Tally;
import dev.allot.core.group.Assignment;
import dev.allot.core.group.Cohorts;
import dev.allot.core.group.Group;
import dev.allot.core.group.Pools;
import dev.allot.core.group.Racks;
import java.util.Optional;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Follows {@link StickySolver}'s priorities under one more rule: each subscriber gets its even share of each topic,
 * rounded down (the <i>floor</i>) or up (the <i>ceiling</i>). Of 7 partitions, each of 3 subscribers gets 2 or 3.
 * Draining members are exempt.
 *
 * <p>In the network, a <i>floor node</i> holds one member to that rule for one topic: it demands the floor, and lets
 * one more partition through. A node or an arc for every topic and subscriber would often far outnumber the partitions,
 * so the ceilings are added lazily:
 *
 * <ol>
 *   <li>Solve a network that limits only what each member class gets of a topic in all, and deal the partitions.
 *   <li>If no member is above a ceiling, stop. The answer is the best under looser rules, so it is the best under the
 *       real ones too.
 *   <li>Otherwise give the topics and members at fault arcs of their own ({@link LazyConstraints}), and solve again,
 *       starting from the last flow. A topic can be at fault only once, so this ends.
 * </ol>
 *
 * <p>A topic is <i>plain</i> if it has no racks or former owners. Any of its partitions fills a floor as well as
 * another, so its floors are filled outside the network, and only the remainder goes through it.
 */
public final class SpreadSolver {
    private final Group group;
    private final Cohorts cohorts;

    /** One for each topic that is read. */
    private final Pools pools;

    private final Quotas quotas;
    private final PartitionClasses partitionClasses;

    /** By pool. */
    private final int[] floors;

    private final Supply supply;

    /** Null where members share hosts. Each attempt then takes two flows, and cannot start from the last attempt. */
    private final @Nullable SuccessiveFlows attempts;

    private final LazyConstraints lazyConstraints;

    public static Assignment solve(Group group) {
        SpreadSolver solver = new SpreadSolver(group);
        Optional<Assignment> assignment;
        do {
            assignment = solver.deal(solver.new Offers().network.solve());
        } while (assignment.isEmpty());
        return assignment.get();
    }

    private SpreadSolver(Group group) {
        this.group = group;
        cohorts = group.cohorts();
        pools = Pools.onePerTopic(group.topics(), cohorts);
        floors = Floors.of(group, pools);
        supply = Supply.withinOne(pools, cohorts, floors);
        quotas = Levels.mostEven(group, supply);
        partitionClasses = new PartitionClasses(group, pools);
        attempts = group.hosts().matter() ? null : new SuccessiveFlows();
        lazyConstraints = new LazyConstraints(group, pools, partitionClasses, floors);
    }

    private boolean isDraining(int member) {
        return cohorts.isDraining(cohorts.of(member));
    }

    /** Returns nothing if some member went past a ceiling. */
    private Optional<Assignment> deal(AssignmentNetwork.Solution solution) {
        for (int pool = 0; pool < pools.count(); pool++) {
            if (partitionClasses.isPlain(pool)) {
                keepFloors(partitionClasses.first(pool), floors[pool], solution.kept);
            }
        }
        Assignment assignment = Keeper.keep(group, partitionClasses, solution.kept);
        Dealer dealer = new Dealer(group, assignment);
        boolean withinOne = true;
        for (int pool = 0; pool < pools.count(); pool++) {
            dealer.open(pools.topics(pool)[0]);
            if (partitionClasses.isPlain(pool) && floors[pool] > 0) {
                fillFloors(pool, dealer);
            }
            dealer.dealRest(partitionClasses, solution);
            withinOne &= !lazyConstraints.addBreaches(pool, dealer.counts());
        }
        if (withinOne) {
            return Optional.of(assignment);
        }
        lazyConstraints.coverAllIfCheap();
        return Optional.empty();
    }

    private void keepFloors(int partitionClass, int floor, int[] keptOfOwnedPart) {
        for (int ownedPart = partitionClasses.firstOwnedPart(partitionClass);
                ownedPart < partitionClasses.endOwnedPart(partitionClass);
                ownedPart++) {
            if (partitionClasses.owner(ownedPart) != NOBODY && !isDraining(partitionClasses.owner(ownedPart))) {
                keptOfOwnedPart[ownedPart] += Math.min(floor, partitionClasses.ownedPartSize(ownedPart));
            }
        }
    }

    private void fillFloors(int pool, Dealer dealer) {
        int floor = floors[pool];
        for (int cohort : pools.cohorts(pool)) {
            for (int member : cohorts.members(cohort)) {
                dealer.topUp(member, cohorts.isDraining(cohort) ? 0 : floor);
            }
        }
    }

    /** One attempt's network. */
    private final class Offers {
        private final MemberClasses memberClasses = lazyConstraints.memberClasses();
        private final AssignmentNetwork network = new AssignmentNetwork(
                group,
                quotas,
                partitionClasses,
                memberClasses,
                AssignmentNetwork.Priority.RACKS,
                supply.settled(),
                partitionClasses.ownedPartCount(),
                attempts);

        /** By member: the pool at hand plus one, if the member has an arc or a floor node of its own there. */
        private final int[] servedIn = new int[group.memberCount()];

        private final int[] floorNodeOfMember = new int[group.memberCount()];
        private final @Nullable SharedFloorNode[] sharedFloorNodeOfMember = new SharedFloorNode[group.memberCount()];

        /** By member: how many it holds or held of the topic at hand. Any other claimant counts as past any floor. */
        private final Tally held = new Tally(group.memberCount());

        Offers() {
            for (int pool = 0; pool < pools.count(); pool++) {
                Cancellation.check();
                network.openPool();
                if (partitionClasses.isPlain(pool)) {
                    addRemainder(pool);
                } else {
                    addWholeTopic(pool);
                }
            }
        }

        private void addRemainder(int pool) {
            int partitionClass = partitionClasses.first(pool);
            int floor = floors[pool];
            int remainder = supply.free()[pool];
            if (remainder == 0) {
                return;
            }
            IntList keepable = new IntList();
            for (int ownedPart = partitionClasses.firstOwnedPart(partitionClass);
                    ownedPart < partitionClasses.endOwnedPart(partitionClass);
                    ownedPart++) {
                if (partitionClasses.owner(ownedPart) != NOBODY
                        && (partitionClasses.ownedPartSize(ownedPart) > floor
                                || isDraining(partitionClasses.owner(ownedPart)))) {
                    keepable.add(ownedPart);
                    servedIn[partitionClasses.owner(ownedPart)] = pool + 1;
                }
            }
            addReceivers(pool, this::addMemberClass, member -> {
                if (servedIn[member] != pool + 1) {
                    network.addReceiver(member, Racks.NO_RACK, 1, 1);
                }
            });
            network.addPartitionClass(partitionClass, remainder);
            for (int i = 0; i < keepable.size(); i++) {
                int ownedPart = keepable.get(i);
                int owner = partitionClasses.owner(ownedPart);
                network.offerToOwner(
                        ownedPart, owner, isDraining(owner) ? partitionClasses.ownedPartSize(ownedPart) : 1, 1);
            }
        }

        private void addWholeTopic(int pool) {
            int floor = floors[pool];
            countHeld(pool);
            addReceivers(
                    pool,
                    floor == 0 ? this::addMemberClass : memberClass -> addFloorNodes(pool, memberClass),
                    member -> addFloorNode(pool, member));
            for (int partitionClass = partitionClasses.first(pool);
                    partitionClass < partitionClasses.end(pool);
                    partitionClass++) {
                network.addPartitionClass(partitionClass, partitionClasses.size(partitionClass));
                for (int ownedPart = partitionClasses.firstOwnedPart(partitionClass);
                        ownedPart < partitionClasses.endOwnedPart(partitionClass);
                        ownedPart++) {
                    if (partitionClasses.owner(ownedPart) != NOBODY) {
                        offerToOwner(pool, ownedPart, partitionClasses.owner(ownedPart));
                    }
                }
                for (int member : partitionClasses.claimants(partitionClass)) {
                    network.offerToClaimant(
                            partitionClass, member, nodeOf(member, pool), ceiling(pool, member), UNLIMITED);
                }
            }
        }

        private void countHeld(int pool) {
            held.reset();
            for (int partitionClass = partitionClasses.first(pool);
                    partitionClass < partitionClasses.end(pool);
                    partitionClass++) {
                for (int member : partitionClasses.claimants(partitionClass)) {
                    if (held.get(member) <= floors[pool]) {
                        held.raise(member, floors[pool] + 1);
                    }
                }
                for (int ownedPart = partitionClasses.firstOwnedPart(partitionClass);
                        ownedPart < partitionClasses.endOwnedPart(partitionClass);
                        ownedPart++) {
                    if (partitionClasses.owner(ownedPart) != NOBODY) {
                        held.raise(partitionClasses.owner(ownedPart), partitionClasses.ownedPartSize(ownedPart));
                    }
                }
            }
        }

        private void addReceivers(int pool, IntConsumer addTogether, IntConsumer addAlone) {
            for (int cohort : pools.cohorts(pool)) {
                for (int memberClass : memberClasses.ofCohort(cohort)) {
                    int[] members = memberClasses.members(memberClass);
                    if (cohorts.isDraining(cohort)) {
                        network.addReceiver(memberClass, UNLIMITED, 1);
                    } else if (lazyConstraints.covers(pool) || members.length == 1) {
                        for (int member : members) {
                            addAlone.accept(member);
                        }
                    } else {
                        addTogether.accept(memberClass);
                    }
                }
            }
        }

        private void addMemberClass(int memberClass) {
            network.addReceiver(memberClass, memberClasses.members(memberClass).length, 1);
        }

        private void addFloorNode(int pool, int member) {
            if (floors[pool] == 0 && held.get(member) == 0) {
                // With nothing to keep and no floor to fill, one arc does a floor node's work.
                network.addReceiver(member, group.racks().rackOf(member), 1, UNLIMITED);
                return;
            }
            servedIn[member] = pool + 1;
            sharedFloorNodeOfMember[member] = null;
            floorNodeOfMember[member] = network.addFloorNode(member, floors[pool]);
            network.addReceiver(floorNodeOfMember[member], group.racks().rackOf(member), floors[pool] + 1, UNLIMITED);
        }

        /**
         * A member that holds no more than its floor must get back as many as it gives up, so all such members of a
         * class can share one floor node. The others each get their own.
         */
        private void addFloorNodes(int pool, int memberClass) {
            int floor = floors[pool];
            IntList sharers = new IntList();
            for (int member : memberClasses.members(memberClass)) {
                if (held.get(member) > floor) {
                    addFloorNode(pool, member);
                } else {
                    sharers.add(member);
                }
            }
            SharedFloorNode floorNode = network.addSharedFloorNode(memberClass, sharers.size(), floor);
            for (int member : sharers.toArray()) {
                servedIn[member] = pool + 1;
                sharedFloorNodeOfMember[member] = floorNode;
                floorNode.owe(member, floor - held.get(member));
            }
        }

        private void offerToOwner(int pool, int ownedPart, int owner) {
            SharedFloorNode shared = servedIn[owner] == pool + 1 ? sharedFloorNodeOfMember[owner] : null;
            if (shared != null) {
                network.offerToOwner(ownedPart, shared);
            } else {
                network.offerToOwner(
                        ownedPart,
                        nodeOf(owner, pool),
                        Math.min(ceiling(pool, owner), partitionClasses.ownedPartSize(ownedPart)),
                        UNLIMITED);
            }
        }

        private int ceiling(int pool, int member) {
            return isDraining(member) ? UNLIMITED : floors[pool] + 1;
        }

        private int nodeOf(int member, int pool) {
            return servedIn[member] == pool + 1 ? floorNodeOfMember[member] : member;
        }
    }
}
