package dev.allot.diagnose.sizing;

import dev.allot.core.engine.Engine;
import dev.allot.core.group.Group;
import dev.allot.core.group.Member;
import dev.allot.core.group.Subscription;
import dev.allot.core.group.Topics;
import dev.allot.core.report.Load;
import dev.allot.core.strategy.WeightedStrategy;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * How many members are enough. Every count gets the quick estimate of {@link Peaks}. The `weighted` strategy itself is
 * run where it can change the answer: on every count of a small group, and around the counts that the answer names.
 */
public final class Sizing {
    /** A size aims at this share of what a member can read, which leaves room to catch up. */
    public static final double HEADROOM = 0.8;

    /** With this many partitions or fewer, every count is solved. */
    private static final int SOLVE_EVERY_COUNT_UP_TO = 48;

    private static final int ESTIMATE_ONLY_ABOVE = 2000;
    /** Sums in another order differ by less than this. */
    private static final double ROUNDING = 1 + 1e-12;

    private final Engine engine;
    private final Group units;
    private final Peaks peaks;
    private final int step;
    private final Map<Integer, Double> solved = new HashMap<>();

    /** Only the group's topics matter, not its members. Counts of members go up by the step. */
    public Sizing(Group group, int step) {
        this.step = step;
        engine = new Engine(group);
        units = engine.units();
        peaks = new Peaks(units.topics());
    }

    /** The size of the job: the counts up to {@code most} that need an estimate, times the partitions in each. */
    long work(int most) {
        return peaks.areEqual() ? 0 : (long) (Math.min(most, peaks.count()) / step) * peaks.count();
    }

    /** The fewest members whose peak is within a load, or nothing if one partition alone is more than that. */
    public OptionalInt membersFor(double load) {
        return membersFor(load, true);
    }

    /** For a large group it goes by the quick estimate alone, which is enough but may be a few too many. */
    public OptionalInt aboutMembersFor(double load) {
        return membersFor(load, peaks.count() <= ESTIMATE_ONLY_ABOVE);
    }

    private OptionalInt membersFor(double load, boolean solving) {
        if (peaks.heaviest() > load * ROUNDING) {
            return OptionalInt.empty();
        }
        int hosts = Math.max(1, (peaks.count() - 1) / step + 1);
        int possible = firstHostCount(1, hosts, members -> peaks.lowerBound(members) <= load * ROUNDING);
        int sure = firstHostCount(possible, hosts, members -> peaks.quick(members) <= load * ROUNDING);
        return OptionalInt.of(
                step * firstHostCount(solving ? possible : sure, sure, members -> solve(members) <= load * ROUNDING));
    }

    double heaviest() {
        return peaks.heaviest();
    }

    long partitionsAbove(double load) {
        return peaks.countAbove(load * ROUNDING);
    }

    public int mostUseful() {
        return membersFor(peaks.heaviest()).orElseThrow();
    }

    private int firstHostCount(int low, int high, IntPredicate isEnough) {
        return first(low, high, hosts -> isEnough.test(hosts * step));
    }

    /** The lowest value that passes the test, found by bisection. The highest must pass. */
    public static int first(int low, int high, IntPredicate isEnough) {
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (isEnough.test(middle)) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        return high;
    }

    /**
     * The counts at which the peak falls. Call it after {@link #membersFor}, so that it lists the solved peaks of the
     * counts that the answer names, and not their estimates.
     */
    List<SizingResponse.Size> sizes(int most, @Nullable Double sampleSeconds) {
        List<SizingResponse.Size> sizes = new ArrayList<>();
        double lowest = Double.POSITIVE_INFINITY;
        for (int members = step; members <= most && lowest > peaks.heaviest() * ROUNDING; members += step) {
            double peak = peaks.count() <= SOLVE_EVERY_COUNT_UP_TO || solved.containsKey(members)
                    ? solve(members)
                    : peaks.quick(members);
            if (peak * ROUNDING < lowest) {
                lowest = peak;
                sizes.add(size(members, peak, sampleSeconds));
            }
        }
        return sizes;
    }

    SizingResponse.Size sizeOf(int members, @Nullable Double sampleSeconds) {
        return size(members, solve(members), sampleSeconds);
    }

    private SizingResponse.Size size(int members, double peak, @Nullable Double sampleSeconds) {
        return new SizingResponse.Size(
                members,
                peak,
                sampleSeconds == null ? null : peak / sampleSeconds,
                Math.min(peak, peaks.lowerBound(members)),
                Math.max(0, members - units.topics().partitionCount()));
    }

    /** The peak that /assignments gives so many new members. */
    private double solve(int members) {
        return solved.computeIfAbsent(members, count -> {
            double quick = peaks.quick(count);
            if (quick <= peaks.lowerBound(count) * ROUNDING) {
                return quick;
            }
            Subscription all = units.topics().named(units.topics().names());
            Group alike = Group.of(
                            units.topics(),
                            IntStream.range(0, count)
                                    .mapToObj(index -> new Member("m" + index, all))
                                    .toList())
                    .with(units.budget());
            return Arrays.stream(Load.weights(alike, new Engine(alike).assign(new WeightedStrategy())))
                    .max()
                    .orElseThrow();
        });
    }

    /** Such as {@code orders-3}. A bundle goes by its heaviest partition. */
    String heaviestPartition() {
        Topics topics = units.topics();
        int unit = IntStream.range(0, topics.partitionCount())
                .filter(each -> topics.weightOf(each) == peaks.heaviest())
                .findFirst()
                .orElseThrow();
        return engine.group().topics().nameOf(engine.heaviestPartitionOf(unit));
    }
}
