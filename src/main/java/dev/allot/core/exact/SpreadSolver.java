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
import java.util.BitSet;
import java.util.Optional;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * {@link StickySolver}'s priorities under one more rule: each subscriber has the floor or the ceiling of its even
 * share of each topic. Draining members are outside that rule.
 *
 * <p>Stating that rule takes an arc for every topic and subscriber, often far more than there are partitions. So the
 * network at first leaves the ceiling out wherever a hub can stand in for its members. If the deal keeps to the rule
 * anyway, the answer is optimal, because it is optimal among more answers than the rule allows. If not, the topics and
 * members that broke it get arcs of their own and the flow goes on from where it was. A topic can fail only once.
 *
 * <p>In a <i>plain</i> topic, one without racks or former owners, any partition fills a floor as well as another. Only
 * its remainder goes through the network.
 */
public final class SpreadSolver {
    private final Group group;
    private final Cohorts cohorts;

    /** One for each topic that is read. */
    private final Pools pools;

    private final Quotas quotas;
    private final Lots lots;

    /** By pool. */
    private final int[] floors;

    private final Supply supply;

    /** Hosts' prior costs take two flows an attempt, which cannot be carried over. */
    private final @Nullable Attempts attempts;

    private final BitSet strictPools = new BitSet();
    private final BitSet strictMembers = new BitSet();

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
        lots = new Lots(group, pools);
        attempts = group.hosts().matter() ? null : new Attempts();
        makeNewcomersStrict();
        makeCrowdedOrphansStrict();
    }

    /**
     * Where a good share of a topic's subscribers are at its ceiling, a hub often deals its unowned partitions to those.
     * Arcs of their own then cost a few for each partition, and save the second attempt.
     */
    private void makeCrowdedOrphansStrict() {
        for (int pool = 0; pool < pools.count(); pool++) {
            int lot = lots.first(pool);
            int atCeiling = 0;
            int unowned = 0;
            for (int stake = lots.firstStake(lot); isPlain(pool) && stake < lots.endStake(lot); stake++) {
                unowned += lots.owner(stake) == NOBODY ? lots.stakeSize(stake) : 0;
                atCeiling += lots.owner(stake) != NOBODY && lots.stakeSize(stake) > floors[pool] ? 1 : 0;
            }
            strictPools.set(pool, unowned > 0 && 4 * atCeiling >= pools.subscriberCount(pool));
        }
    }

    /**
     * A hub knows how much its members take, but not that most of it may go to a few newcomers, who need it from many
     * different topics. While they are few, arcs of their own cost far less than a second attempt.
     */
    private void makeNewcomersStrict() {
        strictMembers.set(0, group.memberCount());
        for (int stake = 0; stake < lots.stakeCount(); stake++) {
            if (lots.owner(stake) != NOBODY) {
                strictMembers.clear(lots.owner(stake));
            }
        }
        long arcs = strictMembers.stream()
                .mapToLong(member -> cohorts.topics(cohorts.of(member)).length)
                .sum();
        if (arcs > lots.stakeCount() / 2) {
            strictMembers.clear();
        }
    }

    private boolean isDraining(int member) {
        return cohorts.isDraining(cohorts.of(member));
    }

    private boolean isPlain(int pool) {
        int lot = lots.first(pool);
        return lots.end(pool) == lot + 1 && lots.formerOwner(lot) == NOBODY && lots.placement(lot) == Racks.UNPLACED;
    }

    /** Returns nothing if some member went past a ceiling. */
    private Optional<Assignment> deal(AssignmentNetwork.Solution solution) {
        for (int pool = 0; pool < pools.count(); pool++) {
            if (isPlain(pool)) {
                keepFloors(lots.first(pool), floors[pool], solution.kept);
            }
        }
        Assignment assignment = Keeper.keep(group, lots, solution.kept);
        Dealer dealer = new Dealer(group, assignment);
        boolean withinOne = true;
        for (int pool = 0; pool < pools.count(); pool++) {
            dealer.open(pools.topics(pool)[0]);
            if (isPlain(pool) && floors[pool] > 0) {
                fillFloors(pool, dealer);
            }
            dealer.dealRest(lots, solution);
            if (dealer.counts().max() > floors[pool] + 1 && makeStrict(pool, dealer.counts())) {
                withinOne = false;
            }
        }
        if (!withinOne && 4 * strictPools.cardinality() >= pools.count()) {
            // The others would follow one by one, and each attempt costs about as much as all their arcs.
            strictPools.set(0, pools.count());
        }
        return withinOne ? Optional.of(assignment) : Optional.empty();
    }

    private void keepFloors(int lot, int floor, int[] keptOfStake) {
        for (int stake = lots.firstStake(lot); stake < lots.endStake(lot); stake++) {
            if (lots.owner(stake) != NOBODY && !isDraining(lots.owner(stake))) {
                keptOfStake[stake] += Math.min(floor, lots.stakeSize(stake));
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

    /** Returns whether some member went past the ceiling. */
    private boolean makeStrict(int pool, Tally counts) {
        boolean broken = false;
        for (int member : cohorts.subscribers(pools.topics(pool)[0])) {
            if (counts.get(member) > floors[pool] + 1 && !isDraining(member)) {
                strictPools.set(pool);
                strictMembers.set(member);
                broken = true;
            }
        }
        return broken;
    }

    /** One attempt's network. */
    private final class Offers {
        private final Hubs hubs = new Hubs(group, strictMembers);
        private final AssignmentNetwork network = new AssignmentNetwork(
                group,
                quotas,
                lots,
                hubs,
                AssignmentNetwork.Priority.RACKS,
                supply.settled(),
                lots.stakeCount(),
                attempts);

        /** By member: the pool at hand plus one, if the member has an arc or a cell of its own there. */
        private final int[] servedIn = new int[group.memberCount()];

        private final int[] cellOfMember = new int[group.memberCount()];

        Offers() {
            for (int pool = 0; pool < pools.count(); pool++) {
                Cancellation.check();
                network.openPool();
                if (isPlain(pool)) {
                    addRemainder(pool);
                } else {
                    addWholeTopic(pool);
                }
            }
        }

        private void addRemainder(int pool) {
            int lot = lots.first(pool);
            int floor = floors[pool];
            int remainder = supply.free()[pool];
            if (remainder == 0) {
                return;
            }
            IntList keepable = new IntList();
            for (int stake = lots.firstStake(lot); stake < lots.endStake(lot); stake++) {
                if (lots.owner(stake) != NOBODY && (lots.stakeSize(stake) > floor || isDraining(lots.owner(stake)))) {
                    keepable.add(stake);
                    servedIn[lots.owner(stake)] = pool + 1;
                }
            }
            addReceivers(pool, strictPools.get(pool), member -> {
                if (servedIn[member] != pool + 1) {
                    network.addReceiver(member, Racks.NO_RACK, 1, 1);
                }
            });
            network.addLot(lot, remainder);
            for (int i = 0; i < keepable.size(); i++) {
                int stake = keepable.get(i);
                int owner = lots.owner(stake);
                network.offerToOwner(stake, owner, isDraining(owner) ? lots.stakeSize(stake) : 1, 1);
            }
        }

        private void addWholeTopic(int pool) {
            int floor = floors[pool];
            addReceivers(pool, strictPools.get(pool) || floor > 0, member -> {
                servedIn[member] = pool + 1;
                cellOfMember[member] = network.addCell(member, floor);
                network.addReceiver(cellOfMember[member], group.racks().rackOf(member), floor + 1, UNLIMITED);
            });
            for (int lot = lots.first(pool); lot < lots.end(pool); lot++) {
                network.addLot(lot, lots.size(lot));
                for (int stake = lots.firstStake(lot); stake < lots.endStake(lot); stake++) {
                    if (lots.owner(stake) != NOBODY) {
                        network.offerToOwner(
                                stake,
                                nodeOf(lots.owner(stake), pool),
                                Math.min(ceiling(pool, lots.owner(stake)), lots.stakeSize(stake)),
                                UNLIMITED);
                    }
                }
                if (lots.formerOwner(lot) != NOBODY) {
                    network.offerToFormerOwner(
                            lot, nodeOf(lots.formerOwner(lot), pool), ceiling(pool, lots.formerOwner(lot)), UNLIMITED);
                }
            }
        }

        private void addReceivers(int pool, boolean strict, IntConsumer addAlone) {
            for (int cohort : pools.cohorts(pool)) {
                for (int hub : hubs.ofCohort(cohort)) {
                    int[] members = hubs.members(hub);
                    if (cohorts.isDraining(cohort)) {
                        network.addReceiver(hub, UNLIMITED, 1);
                    } else if (strict || members.length == 1) {
                        for (int member : members) {
                            addAlone.accept(member);
                        }
                    } else {
                        network.addReceiver(hub, members.length, 1);
                    }
                }
            }
        }

        private int ceiling(int pool, int member) {
            return isDraining(member) ? UNLIMITED : floors[pool] + 1;
        }

        private int nodeOf(int member, int pool) {
            return servedIn[member] == pool + 1 ? cellOfMember[member] : member;
        }
    }
}
