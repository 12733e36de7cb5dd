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
    /** A member's even share of a pool goes out in about this many quanta. */
    private static final int QUANTA_PER_SHARE = 4;

    /** Up to this many owned parts, quanta cost little time, and they share the topics best. */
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
        if (EqualSubscriptions.holdIn(group, pools)) {
            return EqualSubscriptions.solve(group, pools, partitionClasses, mostEven(group, pools));
        }
        Function<Quotas, StickySolver> solver =
                quotas -> new StickySolver(group, pools, partitionClasses, quotas, AssignmentNetwork.Priority.RACKS);
        return OneLevel.ifLikely(group, pools, partitionClasses)
                .map(solver)
                .flatMap(StickySolver::solveIfPossible)
                .orElseGet(() -> solver.apply(mostEven(group, pools)).solve());
    }

    private static Quotas mostEven(Group group, Pools pools) {
        return Levels.mostEven(group, Supply.whole(pools, group.cohorts()));
    }

    /** Meets other quotas than the most even ones, and puts few moves before local racks. */
    public static Assignment solve(Group group, Pools pools, Quotas quotas) {
        return new StickySolver(
                        group, pools, new PartitionClasses(group, pools), quotas, AssignmentNetwork.Priority.MOVES)
                .solve();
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
        // Most partitions stay, and routing each to its owner in a quantum of its own would take half of the flow's
        // time.
        boolean presumeKept = quantum == 1
                && partitionClasses.ownedPartCount() > FEW_OWNED_PARTS
                && priority == AssignmentNetwork.Priority.RACKS;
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
        if (mayHave(partitionClasses.formerOwner(partitionClass), pool)) {
            network.offerToFormerOwner(
                    partitionClass, partitionClasses.formerOwner(partitionClass), UNLIMITED, quantum);
        }
    }

    private boolean mayHave(int member, int pool) {
        return member != NOBODY && quotas.levelOfCohort()[cohorts.of(member)] == quotas.levelOfPool()[pool];
    }

    private int quantum(int pool, int partitions) {
        return Math.max(1, partitions / pools.subscriberCount(pool) / QUANTA_PER_SHARE);
    }
}
