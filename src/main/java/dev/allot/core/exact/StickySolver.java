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
 * Finds the best sticky assignment exactly. In order of priority it seeks the fewest partitions on draining members,
 * the most even members, the most even hosts, the fewest cross-rack partitions, the fewest moves, and the most returns
 * to former owners. Among the answers that tie, it looks for one that shares each topic evenly.
 *
 * <ol>
 *   <li>{@link Levels} finds how many partitions each member should have.
 *   <li>{@link AssignmentNetwork} meets those counts at the least cost. Its answer is in counts too, such as "A keeps 3
 *       of the 5 that it has, and B gets the other 2".
 *   <li>{@link Keeper} picks the partitions that stay, and {@link Dealer} hands out the rest.
 *   <li>{@link Smoother} swaps partitions where that shares a topic better at no cost.
 * </ol>
 *
 * <p>Because the flows carry counts, their size follows the number of distinct subscriptions and not the number of
 * partitions. The caller must first check that the caps leave {@link Room} for every partition.
 */
public final class StickySolver {
    /** A member's even share of a pool is routed in about this many pieces, so that members take turns. */
    private static final int QUANTA_PER_SHARE = 4;

    /** Up to this many owned parts, routing each in quanta is quick enough, and it shares the topics best. */
    private static final int FEW_OWNED_PARTS = 2000;

    private final Group group;
    private final Cohorts cohorts;
    private final Pools pools;
    private final Quotas quotas;
    private final AssignmentNetwork.Priority priority;
    private final PartitionClasses partitionClasses;
    private final MemberClasses memberClasses;

    public static Assignment solve(Group group) {
        Pools pools = Pools.of(group.topics(), group.cohorts());
        return Smoother.smooth(group, optimal(group, pools, new PartitionClasses(group, pools)));
    }

    private static Assignment optimal(Group group, Pools pools, PartitionClasses partitionClasses) {
        if (EqualSubscriptions.appliesTo(group, pools)) {
            return EqualSubscriptions.solve(group, pools, partitionClasses, mostEven(group, pools));
        }
        Function<Quotas, StickySolver> solver =
                quotas -> new StickySolver(group, pools, partitionClasses, quotas, AssignmentNetwork.Priority.RACKS);
        return SingleLevelGuess.ifLikely(group, pools, partitionClasses)
                .map(solver)
                .flatMap(StickySolver::solveIfPossible)
                .orElseGet(() -> solver.apply(mostEven(group, pools)).solve());
    }

    private static Quotas mostEven(Group group, Pools pools) {
        return Levels.mostEven(group, Supply.whole(pools, group.cohorts()));
    }

    /** Meets the given quotas, and prefers fewer moves to fewer cross-rack partitions. */
    public static Assignment solve(Group group, Pools pools, Quotas quotas) {
        return new StickySolver(
                        group, pools, new PartitionClasses(group, pools), quotas, AssignmentNetwork.Priority.MOVES)
                .solve();
    }

    /** Brings each member within its limit by the fewest moves, whatever the balance. The limits must leave room. */
    public static Assignment fewestMoves(Group group, int[] limitOfMember) {
        Pools pools = Pools.of(group.topics(), group.cohorts());
        int[] spares = {group.cohorts().partitionsRead(group.topics())};
        int[] spareCostOfMember = group.members().stream()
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
                        spareCostOfMember,
                        limitOfMember));
    }

    private StickySolver(
            Group group,
            Pools pools,
            PartitionClasses partitionClasses,
            Quotas quotas,
            AssignmentNetwork.Priority priority) {
        this.group = group;
        cohorts = group.cohorts();
        this.pools = pools;
        this.quotas = quotas;
        this.priority = priority;
        this.partitionClasses = partitionClasses;
        memberClasses = new MemberClasses(group, new BitSet());
    }

    private Assignment solve() {
        return deal(network().solve());
    }

    private Optional<Assignment> solveIfPossible() {
        return network().solveIfPossible().map(this::deal);
    }

    private Assignment deal(AssignmentNetwork.Solution counts) {
        Assignment assignment = Keeper.keep(group, partitionClasses, counts.kept);
        dealTheRest(counts, assignment);
        return assignment;
    }

    private void dealTheRest(AssignmentNetwork.Solution counts, Assignment assignment) {
        Dealer dealer = new Dealer(group, assignment);
        for (int pool = 0; pool < pools.count(); pool++) {
            for (int topic : pools.topics(pool)) {
                dealer.open(topic);
                dealer.dealRest(partitionClasses, counts);
            }
        }
    }

    private AssignmentNetwork network() {
        int offers = partitionClasses.ownedPartCount();
        for (int pool = 0; pool < pools.count(); pool++) {
            offers += pools.cohorts(pool).length;
        }
        AssignmentNetwork network = new AssignmentNetwork(
                group, quotas, partitionClasses, memberClasses, priority, new int[cohorts.count()], offers, null);
        for (int pool = 0; pool < pools.count(); pool++) {
            Cancellation.check();
            network.openPool();
            addReceivers(network, pool);
            for (int partitionClass = partitionClasses.first(pool);
                    partitionClass < partitionClasses.end(pool);
                    partitionClass++) {
                addPartitionClass(network, pool, partitionClass);
            }
        }
        return network;
    }

    private void addReceivers(AssignmentNetwork network, int pool) {
        int quantum = quantum(pool, pools.size(pool));
        for (int cohort : pools.cohorts(pool)) {
            if (quotas.levelOfCohort()[cohort] == quotas.levelOfPool()[pool]) {
                for (int memberClass : memberClasses.ofCohort(cohort)) {
                    network.addReceiver(memberClass, UNLIMITED, quantum * memberClasses.members(memberClass).length);
                }
            }
        }
    }

    private void addPartitionClass(AssignmentNetwork network, int pool, int partitionClass) {
        int quantum = quantum(pool, partitionClasses.size(partitionClass));
        // Most partitions stay. Routing each to its owner one at a time would take half of the flow's time.
        boolean presumeKept = quantum == 1
                && partitionClasses.ownedPartCount() > FEW_OWNED_PARTS
                && priority == AssignmentNetwork.Priority.RACKS
                && !group.ownership().hasStakes();
        network.addPartitionClass(partitionClass, partitionClasses.size(partitionClass));
        for (int ownedPart = partitionClasses.firstOwnedPart(partitionClass);
                ownedPart < partitionClasses.endOwnedPart(partitionClass);
                ownedPart++) {
            if (mayHave(partitionClasses.owner(ownedPart), pool)) {
                network.offerToOwner(
                        ownedPart,
                        partitionClasses.owner(ownedPart),
                        partitionClasses.ownedPartSize(ownedPart),
                        quantum);
                if (presumeKept) {
                    network.presumeKept(ownedPart);
                }
            }
        }
        for (int member : partitionClasses.claimants(partitionClass)) {
            if (mayHave(member, pool)) {
                network.offerToClaimant(partitionClass, member, member, UNLIMITED, quantum);
            }
        }
    }

    private boolean mayHave(int member, int pool) {
        return member != NOBODY && quotas.levelOfCohort()[cohorts.of(member)] == quotas.levelOfPool()[pool];
    }

    private int quantum(int pool, int partitions) {
        return Math.max(1, partitions / pools.subscriberCount(pool) / QUANTA_PER_SHARE);
    }
}
