package dev.allot.diagnose.evidence;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The members that have the same subscription, sorted by how they are doing. They do the same work, so they can be
 * compared.
 *
 * <p>A member that is behind reads as fast as it can, so what it read is its limit. One that keeps up can read at least
 * what arrived. Suppose that A gets 1,000 records and reads them all. If B gets 1,000 and reads 500, B is slow. If B
 * gets 2,000 and reads 1,000, it is overloaded.
 */
public final class PeerGroup {
    /** A reader is slow if, at best, it reads less than this share of what others are seen to. */
    private static final double SLOWER = 0.85;

    /**
     * The same for a reader whose commits were not timed. One that happened to commit twice in the sample, while its
     * peers committed three times, seems to read two thirds as much and must not be called slow.
     */
    private static final double SLOWER_THAN_UNTIMED = 0.6;

    /** A reader that reaches this share of what another keeps up with counts as being like it. */
    private static final double ALIKE = 0.89;

    private static final double SAME_TRAFFIC = 1.1;

    public final List<Reader> readers;

    /** The partitions whose offsets stood still, though their reader had time. */
    public final int[] stuck;

    public final List<Reader> silent;
    public final List<Reader> catchingUp;

    /** Behind, and slower than the others. */
    public final List<Reader> slow;

    /** Behind, at a pace like the others'. */
    public final List<Reader> overloaded;

    /** Neither shown to be well, nor to be behind for more than a burst. */
    public final List<Reader> inDoubt;

    /** With an old backlog that hardly changes, where nobody is overloaded. */
    public final List<Reader> levelBacklog;

    private final PaceBounds bounds;
    private final boolean lasting;
    private final List<Reader> keepingUp;
    private final List<Reader> behind;

    static List<PeerGroup> allOf(Evidence evidence) {
        return Readers.byPeerGroup(evidence).stream()
                .map(readers -> new PeerGroup(evidence, readers))
                .toList();
    }

    private PeerGroup(Evidence evidence, List<Reader> whole) {
        Standstills standstills = new Standstills(evidence, whole);
        stuck = standstills.stuck();
        readers = standstills.rest();
        bounds = new PaceBounds(evidence, readers);
        silent = withVerdict(PaceVerdict.SILENT);
        catchingUp = withVerdict(PaceVerdict.CATCHES_UP);
        keepingUp = readers.stream()
                .filter(reader -> reader.records().consumed() > 0 && bounds.seemsToKeepUp(reader))
                .toList();
        List<Reader> growing = withVerdict(PaceVerdict.BEHIND);
        lasting = growing.stream().anyMatch(bounds::isLasting);
        // A burst would have reached the others too.
        boolean proven = lasting || (mostKeepUp() && growing.stream().noneMatch(Reader::gotABurst));
        behind = proven ? growing : List.of();
        List<Reader> level = withVerdict(PaceVerdict.LEVEL_BACKLOG);
        inDoubt = Stream.concat(withVerdict(PaceVerdict.IN_DOUBT).stream(), proven ? Stream.of() : growing.stream())
                .toList();
        Map<Boolean, List<Reader>> bySpeed = behind.stream().collect(Collectors.partitioningBy(slowness(level)));
        slow = requireNonNull(bySpeed.get(true));
        List<Reader> atTheirLimit = requireNonNull(bySpeed.get(false));
        // Beside members that fall behind, those with a level backlog have no room either.
        overloaded = atTheirLimit.isEmpty()
                ? List.of()
                : Stream.concat(atTheirLimit.stream(), level.stream()).toList();
        levelBacklog = atTheirLimit.isEmpty() ? level : List.of();
    }

    private List<Reader> withVerdict(PaceVerdict verdict) {
        return readers.stream().filter(reader -> bounds.of(reader) == verdict).toList();
    }

    private boolean mostKeepUp() {
        return 2L * keepingUp.size()
                > readers.stream()
                        .filter(reader -> reader.records().consumed() > 0)
                        .count();
    }

    private Predicate<Reader> slowness(List<Reader> level) {
        double provenPace = Math.max(provenPace(), quantile(level, bounds::leastPace, 0.5));
        // Those that keep up have room to spare, so their limit is higher still.
        double keptUpWith = quantile(keepingUp, this::keptUpWith, 0.9);
        double fairShare =
                readers.stream().mapToDouble(Reader::traffic).average().orElse(0);
        double paceBehind = quantile(behind, Reader::pace, 0.5);
        double usualTraffic = mostKeepUp() ? quantile(keepingUp, Reader::traffic, 0.5) : 0;
        return reader -> {
            double atBest = bounds.mostPace(reader);
            return atBest < SLOWER * provenPace
                    || reader.pace() < ALIKE * keptUpWith
                    // No assignment would let it keep up, though another keeps up with more.
                    || (reader.timing() == null && reader.pace() < Math.min(keptUpWith, fairShare))
                    || reader.traffic() <= SAME_TRAFFIC * usualTraffic
                    || (reader.timedError() == null
                            ? reader.pace() < SLOWER_THAN_UNTIMED * paceBehind
                            : atBest < SLOWER * paceBehind);
        };
    }

    /**
     * The pace that members are proven to reach. It is the 90th percentile of those that keep up, because the very best
     * of a large group may have a faster machine, or luck.
     */
    public double provenPace() {
        return Math.max(quantile(keepingUp, this::keptUpWith, 0.9), quantile(inDoubt, bounds::leastPace, 0.5));
    }

    private double keptUpWith(Reader reader) {
        return bounds.of(reader) == PaceVerdict.CATCHES_UP
                ? bounds.leastPace(reader)
                : Math.min(reader.traffic(), reader.pace());
    }

    /** The pace against which a slow member is held. */
    public double usualPace() {
        return Math.max(provenPace(), quantile(overloaded.isEmpty() ? levelBacklog : overloaded, Reader::pace, 0.5));
    }

    /** What the usual member can read. Only a lasting overload shows that, and it is never below what others have read. */
    public OptionalDouble limit() {
        return overloaded.stream().mapToDouble(Reader::pace).average().stream()
                .filter(pace -> lasting)
                .map(pace -> Math.max(pace, provenPace()))
                .findAny();
    }

    /**
     * The readers that never caught up, and so read as fast as they can, whether their lag grows or shrinks. A consumer
     * that delays records on purpose looks the same.
     */
    public List<Reader> saturated() {
        return readers.stream()
                .filter(reader -> reader.neverCaughtUp()
                        && reader.records().consumed() > 0
                        && (reader.watched() != null || !bounds.hasNoBacklog(reader)))
                .toList();
    }

    public boolean losesGround() {
        return stuck.length > 0 || !silent.isEmpty() || !behind.isEmpty();
    }

    public int[] partitions() {
        return readers.stream()
                .flatMapToInt(reader -> Arrays.stream(reader.partitions()))
                .toArray();
    }

    private static double quantile(List<Reader> readers, ToDoubleFunction<Reader> figure, double share) {
        return readers.isEmpty()
                ? 0
                : readers.stream().mapToDouble(figure).sorted().toArray()[(int) (share * readers.size())];
    }
}
