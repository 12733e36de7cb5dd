package dev.allot.core.exact;

import static dev.allot.core.flow.FlowNetwork.UNLIMITED;
import static dev.allot.core.group.Group.NOBODY;

import dev.allot.core.Cancellation;
import dev.allot.core.group.Assignment;
import dev.allot.core.group.Cohorts;
import dev.allot.core.group.Group;
import dev.allot.core.group.Pools;
import java.util.BitSet;
import java.util.Optional;
import java.util.function.Function;

/**
 * Finds, exactly and in this order, the fewest partitions on draining members, the most even members, the most even
 * hosts, the fewest cross-rack partitions, the fewest moves and the most returns to former owners. Among the answers
 * that tie, it looks for one that shares each topic evenly. The caps must leave {@link Room} for everything.
 *
 * <p>The flows work on counts, not on partitions, so their size follows the number of distinct subscriptions.
 */
public final class StickySolver {
    /** A member's even share of a pool goes out in about this many sips. */
    private static final int SIPS_PER_SHARE = 4;

    /** Up to this many stakes, sips cost little time, and they share the topics best. */
    private static final int FEW_STAKES = 2000;

    private final Group group;
    private final Cohorts cohorts;
    private final Pools pools;
    private final Quotas quotas;
    private final AssignmentNetwork.Priority priority;
    private final Lots lots;
    private final Hubs hubs;

    public static Assignment solve(Group group) {
        Pools pools = Pools.of(group.topics(), group.cohorts());
        return Smoother.smooth(group, optimal(group, pools, new Lots(group, pools)));
    }

    private static Assignment optimal(Group group, Pools pools, Lots lots) {
        if (EqualSubscriptions.holdIn(group, pools)) {
            return EqualSubscriptions.solve(group, pools, lots, mostEven(group, pools));
        }
        Function<Quotas, StickySolver> solver =
                quotas -> new StickySolver(group, pools, lots, quotas, AssignmentNetwork.Priority.RACKS);
        return OneLevel.ifLikely(group, pools, lots)
                .map(solver)
                .flatMap(StickySolver::solveIfPossible)
                .orElseGet(() -> solver.apply(mostEven(group, pools)).solve());
    }

    private static Quotas mostEven(Group group, Pools pools) {
        return Levels.mostEven(group, Supply.whole(pools, group.cohorts()));
    }

    /** Meets other quotas than the most even ones, and puts few moves before local racks. */
    public static Assignment solve(Group group, Pools pools, Quotas quotas) {
        return new StickySolver(group, pools, new Lots(group, pools), quotas, AssignmentNetwork.Priority.MOVES).solve();
    }

    /** Moves as little as it can, whatever the balance, so that no member has more than its limit. There must be room. */
    public static Assignment fewestMoves(Group group, int[] limitOfMember) {
        Pools pools = Pools.of(group.topics(), group.cohorts());
        int[] spares = {group.cohorts().partitionsRead(group.topics())};
        int[] reluctance = group.members().stream()
                .mapToInt(member -> member.draining() ? 1 : 0)
                .toArray();
        int[] oneLevel = new int[group.cohorts().count()];
        return solve(
                group,
                pools,
                new Quotas(
                        new int[pools.count()],
                        oneLevel,
                        new int[group.memberCount()],
                        spares,
                        reluctance,
                        limitOfMember));
    }

    private StickySolver(Group group, Pools pools, Lots lots, Quotas quotas, AssignmentNetwork.Priority priority) {
        this.group = group;
        cohorts = group.cohorts();
        this.pools = pools;
        this.quotas = quotas;
        this.priority = priority;
        this.lots = lots;
        hubs = new Hubs(group, new BitSet());
    }

    private Assignment solve() {
        return deal(network().solve());
    }

    private Optional<Assignment> solveIfPossible() {
        return network().solveIfPossible().map(this::deal);
    }

    private Assignment deal(AssignmentNetwork.Solution counts) {
        Assignment assignment = Keeper.keep(group, lots, counts.kept);
        dealTheRest(counts, assignment);
        return assignment;
    }

    private void dealTheRest(AssignmentNetwork.Solution counts, Assignment assignment) {
        Dealer dealer = new Dealer(group, assignment);
        for (int pool = 0; pool < pools.count(); pool++) {
            for (int topic : pools.topics(pool)) {
                dealer.open(topic);
                dealer.dealRest(lots, counts);
            }
        }
    }

    private AssignmentNetwork network() {
        int offers = lots.stakeCount();
        for (int pool = 0; pool < pools.count(); pool++) {
            offers += pools.cohorts(pool).length;
        }
        AssignmentNetwork network =
                new AssignmentNetwork(group, quotas, lots, hubs, priority, new int[cohorts.count()], offers, null);
        for (int pool = 0; pool < pools.count(); pool++) {
            Cancellation.check();
            network.openPool();
            addReceivers(network, pool);
            for (int lot = lots.first(pool); lot < lots.end(pool); lot++) {
                addLot(network, pool, lot);
            }
        }
        return network;
    }

    private void addReceivers(AssignmentNetwork network, int pool) {
        int sip = sip(pool, pools.size(pool));
        for (int cohort : pools.cohorts(pool)) {
            if (quotas.levelOfCohort()[cohort] == quotas.levelOfPool()[pool]) {
                for (int hub : hubs.ofCohort(cohort)) {
                    network.addReceiver(hub, UNLIMITED, sip * hubs.members(hub).length);
                }
            }
        }
    }

    private void addLot(AssignmentNetwork network, int pool, int lot) {
        int sip = sip(pool, lots.size(lot));
        // Most partitions stay, and routing each to its owner in a sip of its own would take half of the flow's time.
        boolean presumeKept =
                sip == 1 && lots.stakeCount() > FEW_STAKES && priority == AssignmentNetwork.Priority.RACKS;
        network.addLot(lot, lots.size(lot));
        for (int stake = lots.firstStake(lot); stake < lots.endStake(lot); stake++) {
            if (mayHave(lots.owner(stake), pool)) {
                network.offerToOwner(stake, lots.owner(stake), lots.stakeSize(stake), sip);
                if (presumeKept) {
                    network.presumeKept(stake);
                }
            }
        }
        if (mayHave(lots.formerOwner(lot), pool)) {
            network.offerToFormerOwner(lot, lots.formerOwner(lot), UNLIMITED, sip);
        }
    }

    private boolean mayHave(int member, int pool) {
        return member != NOBODY && quotas.levelOfCohort()[cohorts.of(member)] == quotas.levelOfPool()[pool];
    }

    private int sip(int pool, int partitions) {
        return Math.max(1, partitions / pools.subscriberCount(pool) / SIPS_PER_SHARE);
    }
}
