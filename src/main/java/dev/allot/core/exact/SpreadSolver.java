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
 * {@link StickySolver}'s priorities under one more rule: each subscriber has the floor or the ceiling of its even
 * share of each topic. Draining members are outside that rule.
 *
 * <p>Stating that rule takes an arc for every topic and subscriber, often far more than there are partitions. So the
 * network at first leaves the ceiling out wherever a hub can stand in for its members. If the deal keeps to the rule
 * anyway, the answer is optimal, because it is optimal among more answers than the rule allows. If not, the topics and
 * members that broke it get arcs of their own and the flow goes on from where it was. A topic can fail only once.
 *
 * <p>In a plain topic, one without racks or former owners, any partition fills a floor as well as another. Only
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

    private final Strictness strictness;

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
        strictness = new Strictness(group, pools, lots, floors);
    }

    private boolean isDraining(int member) {
        return cohorts.isDraining(cohorts.of(member));
    }

    /** Returns nothing if some member went past a ceiling. */
    private Optional<Assignment> deal(AssignmentNetwork.Solution solution) {
        for (int pool = 0; pool < pools.count(); pool++) {
            if (lots.isPlain(pool)) {
                keepFloors(lots.first(pool), floors[pool], solution.kept);
            }
        }
        Assignment assignment = Keeper.keep(group, lots, solution.kept);
        Dealer dealer = new Dealer(group, assignment);
        boolean withinOne = true;
        for (int pool = 0; pool < pools.count(); pool++) {
            dealer.open(pools.topics(pool)[0]);
            if (lots.isPlain(pool) && floors[pool] > 0) {
                fillFloors(pool, dealer);
            }
            dealer.dealRest(lots, solution);
            withinOne &= !strictness.addBreaches(pool, dealer.counts());
        }
        if (withinOne) {
            return Optional.of(assignment);
        }
        strictness.coverAllIfCheap();
        return Optional.empty();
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

    /** One attempt's network. */
    private final class Offers {
        private final Hubs hubs = strictness.hubs();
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
        private final @Nullable SharedCell[] sharedCellOfMember = new SharedCell[group.memberCount()];

        /** By member: how many it holds or held of the topic at hand. A former owner counts as past any floor. */
        private final Tally held = new Tally(group.memberCount());

        Offers() {
            for (int pool = 0; pool < pools.count(); pool++) {
                Cancellation.check();
                network.openPool();
                if (lots.isPlain(pool)) {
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
            addReceivers(pool, this::addHub, member -> {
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
            countHeld(pool);
            addReceivers(pool, floor == 0 ? this::addHub : hub -> addCells(pool, hub), member -> addCell(pool, member));
            for (int lot = lots.first(pool); lot < lots.end(pool); lot++) {
                network.addLot(lot, lots.size(lot));
                for (int stake = lots.firstStake(lot); stake < lots.endStake(lot); stake++) {
                    if (lots.owner(stake) != NOBODY) {
                        offerToOwner(pool, stake, lots.owner(stake));
                    }
                }
                if (lots.formerOwner(lot) != NOBODY) {
                    network.offerToFormerOwner(
                            lot, nodeOf(lots.formerOwner(lot), pool), ceiling(pool, lots.formerOwner(lot)), UNLIMITED);
                }
            }
        }

        private void countHeld(int pool) {
            held.reset();
            for (int lot = lots.first(pool); lot < lots.end(pool); lot++) {
                int former = lots.formerOwner(lot);
                if (former != NOBODY && held.get(former) <= floors[pool]) {
                    held.raise(former, floors[pool] + 1);
                }
                for (int stake = lots.firstStake(lot); stake < lots.endStake(lot); stake++) {
                    if (lots.owner(stake) != NOBODY) {
                        held.raise(lots.owner(stake), lots.stakeSize(stake));
                    }
                }
            }
        }

        private void addReceivers(int pool, IntConsumer addTogether, IntConsumer addAlone) {
            for (int cohort : pools.cohorts(pool)) {
                for (int hub : hubs.ofCohort(cohort)) {
                    int[] members = hubs.members(hub);
                    if (cohorts.isDraining(cohort)) {
                        network.addReceiver(hub, UNLIMITED, 1);
                    } else if (strictness.covers(pool) || members.length == 1) {
                        for (int member : members) {
                            addAlone.accept(member);
                        }
                    } else {
                        addTogether.accept(hub);
                    }
                }
            }
        }

        private void addHub(int hub) {
            network.addReceiver(hub, hubs.members(hub).length, 1);
        }

        private void addCell(int pool, int member) {
            if (floors[pool] == 0 && held.get(member) == 0) {
                // With nothing to keep and no floor to fill, one arc does a cell's work.
                network.addReceiver(member, group.racks().rackOf(member), 1, UNLIMITED);
                return;
            }
            servedIn[member] = pool + 1;
            sharedCellOfMember[member] = null;
            cellOfMember[member] = network.addCell(member, floors[pool]);
            network.addReceiver(cellOfMember[member], group.racks().rackOf(member), floors[pool] + 1, UNLIMITED);
        }

        /** Whatever a member at or below its floor gives up it must get back, so for those one cell will do. */
        private void addCells(int pool, int hub) {
            int floor = floors[pool];
            IntList sharers = new IntList();
            for (int member : hubs.members(hub)) {
                if (held.get(member) > floor) {
                    addCell(pool, member);
                } else {
                    sharers.add(member);
                }
            }
            SharedCell cell = network.addSharedCell(hub, sharers.size(), floor);
            for (int member : sharers.toArray()) {
                servedIn[member] = pool + 1;
                sharedCellOfMember[member] = cell;
                cell.owe(member, floor - held.get(member));
            }
        }

        private void offerToOwner(int pool, int stake, int owner) {
            SharedCell shared = servedIn[owner] == pool + 1 ? sharedCellOfMember[owner] : null;
            if (shared != null) {
                network.offerToOwner(stake, shared);
            } else {
                network.offerToOwner(
                        stake, nodeOf(owner, pool), Math.min(ceiling(pool, owner), lots.stakeSize(stake)), UNLIMITED);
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
