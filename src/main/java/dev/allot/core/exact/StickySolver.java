package dev.allot.core.exact;

import static dev.allot.core.flow.FlowNetwork.UNLIMITED;
import static dev.allot.core.group.Group.NOBODY;

import dev.allot.core.Cancellation;
import dev.allot.core.group.Assignment;
import dev.allot.core.group.Cohorts;
import dev.allot.core.group.Group;
import dev.allot.core.group.Pools;
import java.util.BitSet;

/**
 * Finds, exactly and in this order, the most even loads, the fewest cross-rack partitions, the fewest moves and the
 * most returns to former owners. Among the answers that tie, it looks for one that shares each topic evenly.
 *
 * <p>The flows work on counts, not on partitions, so their size follows the number of distinct subscriptions.
 */
public final class StickySolver {
    /** A member's even share of a pool goes out in about this many sips. */
    private static final int SIPS_PER_SHARE = 4;

    private final Group group;
    private final Cohorts cohorts;
    private final Pools pools;
    private final Quotas quotas;
    private final Market.Priority priority;
    private final Lots lots;
    private final Hubs hubs;

    public static Assignment solve(Group group, Cohorts cohorts) {
        Pools pools = Pools.of(group.topics(), cohorts);
        return Smoother.smooth(
                group,
                EqualSubscriptions.holdIn(group, cohorts, pools)
                        ? EqualSubscriptions.solve(group, cohorts, pools)
                        : new StickySolver(
                                        group,
                                        cohorts,
                                        pools,
                                        Levels.unconstrained(pools, cohorts, group.scratch()),
                                        Market.Priority.RACKS)
                                .solve());
    }

    /** Meets other quotas than the most even ones, and puts few moves before local racks. */
    public static Assignment solve(Group group, Cohorts cohorts, Pools pools, Quotas quotas) {
        return new StickySolver(group, cohorts, pools, quotas, Market.Priority.MOVES).solve();
    }

    private StickySolver(Group group, Cohorts cohorts, Pools pools, Quotas quotas, Market.Priority priority) {
        this.group = group;
        this.cohorts = cohorts;
        this.pools = pools;
        this.quotas = quotas;
        this.priority = priority;
        lots = new Lots(group, cohorts, pools);
        hubs = new Hubs(group, cohorts, new BitSet());
    }

    private Assignment solve() {
        Market.Solution solution = market().solve();
        Assignment assignment = Keeper.keep(group, cohorts, lots, solution.kept);
        Dealer dealer = new Dealer(group, assignment);
        for (int pool = 0; pool < pools.count(); pool++) {
            for (int topic : pools.topics(pool)) {
                dealer.open(topic);
                dealer.dealRest(lots, solution);
            }
        }
        return assignment;
    }

    private Market market() {
        int offers = lots.stakeCount();
        for (int pool = 0; pool < pools.count(); pool++) {
            offers += pools.cohorts(pool).length;
        }
        Market market = new Market(group, cohorts, quotas, lots, hubs, priority, new int[cohorts.count()], offers);
        for (int pool = 0; pool < pools.count(); pool++) {
            Cancellation.check();
            market.openPool();
            addReceivers(market, pool);
            for (int lot = lots.first(pool); lot < lots.end(pool); lot++) {
                addLot(market, pool, lot);
            }
        }
        return market;
    }

    private void addReceivers(Market market, int pool) {
        int sip = sip(pool, pools.size(pool));
        for (int cohort : pools.cohorts(pool)) {
            if (quotas.levelOfCohort()[cohort] == quotas.levelOfPool()[pool]) {
                for (int hub : hubs.ofCohort(cohort)) {
                    market.addReceiver(hub, UNLIMITED, sip * hubs.members(hub).length);
                }
            }
        }
    }

    private void addLot(Market market, int pool, int lot) {
        int sip = sip(pool, lots.size(lot));
        market.addLot(lot, lots.size(lot));
        for (int stake = lots.firstStake(lot); stake < lots.endStake(lot); stake++) {
            if (mayHave(lots.owner(stake), pool)) {
                market.offerToOwner(stake, lots.owner(stake), lots.stakeSize(stake), sip);
            }
        }
        if (mayHave(lots.formerOwner(lot), pool)) {
            market.offerToFormerOwner(lot, lots.formerOwner(lot), UNLIMITED, sip);
        }
    }

    private boolean mayHave(int member, int pool) {
        return member != NOBODY && quotas.levelOfCohort()[cohorts.of(member)] == quotas.levelOfPool()[pool];
    }

    private int sip(int pool, int partitions) {
        return Math.max(1, partitions / pools.subscriberCount(pool) / SIPS_PER_SHARE);
    }
}
