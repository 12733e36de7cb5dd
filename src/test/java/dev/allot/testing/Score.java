package dev.allot.testing;

import static dev.allot.core.group.Group.NOBODY;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.core.group.Assignment;
import dev.allot.core.group.Group;
import dev.allot.core.group.Ownership;
import dev.allot.core.group.Stakes;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;

/** Sticky's priorities, counted afresh from their definitions. Lower is better, field by field. */
public record Score(
        int leftOut,
        int ownedLeftOut,
        int onDraining,
        long squares,
        long hostSquares,
        int crossRack,
        int moved,
        int notReturned)
        implements Comparable<Score> {
    private static final Comparator<Score> ORDER = Comparator.comparingInt(Score::leftOut)
            .thenComparingInt(Score::ownedLeftOut)
            .thenComparingInt(Score::onDraining)
            .thenComparingLong(Score::squares)
            .thenComparingLong(Score::hostSquares)
            .thenComparingInt(Score::crossRack)
            .thenComparingInt(Score::moved)
            .thenComparingInt(Score::notReturned);

    /** For a group without rules. */
    public Score(long squares, int crossRack, int moved, int notReturned) {
        this(0, 0, 0, squares, squares, crossRack, moved, notReturned);
    }

    public static Score of(Group group, Assignment assignment) {
        assertValid(group, assignment);
        int leftOut = 0;
        int ownedLeftOut = 0;
        int crossRack = 0;
        int moved = 0;
        int notReturned = 0;
        for (int partition = 0; partition < group.topics().partitionCount(); partition++) {
            int member = assignment.memberOf(partition);
            if (member != NOBODY || subscribers(group, group.topics().topicOf(partition)).length > 0) {
                leftOut += member == NOBODY ? 1 : 0;
                ownedLeftOut += member == NOBODY ? owned(group, partition) : 0;
                crossRack += member == NOBODY ? 0 : crossRack(group, partition, member);
                moved += moved(group, partition, member);
                notReturned += notReturned(group, partition, member);
            }
        }
        int[] counts = assignment.counts();
        int onDraining = 0;
        Map<String, Integer> ofHosts = new HashMap<>();
        for (int member = 0; member < counts.length; member++) {
            onDraining += group.members().get(member).draining() ? counts[member] : 0;
            ofHosts.merge(host(group, member), counts[member], Integer::sum);
        }
        return new Score(
                leftOut,
                ownedLeftOut,
                onDraining,
                squares(Arrays.stream(counts)),
                squares(ofHosts.values().stream().mapToInt(count -> count)),
                crossRack,
                moved,
                notReturned);
    }

    private static long squares(IntStream counts) {
        return counts.mapToLong(count -> (long) count * count).sum();
    }

    /** As {@code maxMoves} counts: a bundle is one move. */
    public static Score inBundles(Units units, Assignment assignment) {
        int[] owners = IntStream.range(0, units.group.topics().partitionCount())
                .map(units.group.ownership()::owner)
                .toArray();
        return of(units.group.with(Ownership.of(owners)), units.of(assignment));
    }

    static String host(Group group, int member) {
        return requireNonNullElse(group.members().get(member).host(), "of member " + member);
    }

    /** Each partition with a subscriber went to one, every other to nobody, and no cap is passed. It shares no code with the engine. */
    public static void assertValid(Group group, Assignment assignment) {
        for (int topic = 0; topic < group.topics().count(); topic++) {
            int[] subscribers = subscribers(group, topic);
            for (int partition = group.topics().first(topic);
                    partition < group.topics().end(topic);
                    partition++) {
                int member = assignment.memberOf(partition);
                if (member == NOBODY
                        ? subscribers.length > 0 && !group.options().allowUnassigned()
                        : Arrays.binarySearch(subscribers, member) < 0) {
                    throw new AssertionError("Partition %d went to member %d.".formatted(partition, member));
                }
            }
        }
        assertThat(keepsCaps(group, assignment)).as("caps are kept").isTrue();
    }

    static boolean keepsCaps(Group group, Assignment assignment) {
        int[] counts = assignment.counts();
        return IntStream.range(0, counts.length)
                .allMatch(
                        member -> counts[member] <= group.members().get(member).cap());
    }

    /** With a replica's rack unknown, the owner is not blamed and the others are judged by the racks that are known. */
    static int crossRack(Group group, int partition, int member) {
        int topic = group.topics().topicOf(partition);
        List<List<String>> all = group.topics().get(topic).replicaRacks();
        String rack = group.members().get(member).rack();
        if (all == null || rack == null || !group.racks().matter()) {
            return 0;
        }
        List<String> replicas = all.get(partition - group.topics().first(topic));
        long known = replicas.stream().filter(Objects::nonNull).count();
        int owner = group.ownership().owner(partition);
        boolean excused = owner == member && (known == 0 || known < replicas.size());
        return excused || replicas.stream().anyMatch(rack::equals) ? 0 : 1;
    }

    /** Whether its owner is in the group and still reads its topic. */
    static int owned(Group group, int partition) {
        int owner = group.ownership().owner(partition);
        return owner >= 0
                        && group.members()
                                .get(owner)
                                .subscription()
                                .includes(group.topics().topicOf(partition))
                ? 1
                : 0;
    }

    /** Of a bundle, the partitions that move beyond those that must. */
    static int moved(Group group, int partition, int member) {
        int owner = group.ownership().owner(partition);
        Stakes held = group.ownership().stakes(partition);
        return owner >= 0 && owner != member ? held.ofOwner() - held.ofOthers().getOrDefault(member, 0) : 0;
    }

    static int notReturned(Group group, int partition, int member) {
        int former = group.ownership().formerOwner(partition);
        return former >= 0 && former != member ? 1 : 0;
    }

    /** Among the subscribers that are not draining. */
    public static int topicSkew(Group group, Assignment assignment) {
        int skew = 0;
        for (int topic = 0; topic < group.topics().count(); topic++) {
            int[] counts = new int[group.memberCount()];
            for (int partition = group.topics().first(topic);
                    partition < group.topics().end(topic);
                    partition++) {
                if (assignment.memberOf(partition) != NOBODY) {
                    counts[assignment.memberOf(partition)]++;
                }
            }
            IntSummaryStatistics range = Arrays.stream(sharers(group, topic))
                    .map(member -> counts[member])
                    .summaryStatistics();
            skew = range.getCount() == 0 ? skew : Math.max(skew, range.getMax() - range.getMin());
        }
        return skew;
    }

    static int[] subscribers(Group group, int topic) {
        return IntStream.range(0, group.memberCount())
                .filter(member -> group.members().get(member).subscription().includes(topic))
                .toArray();
    }

    static int[] sharers(Group group, int topic) {
        return Arrays.stream(subscribers(group, topic))
                .filter(member -> !group.members().get(member).draining())
                .toArray();
    }

    @Override
    public int compareTo(Score other) {
        return ORDER.compare(this, other);
    }
}
