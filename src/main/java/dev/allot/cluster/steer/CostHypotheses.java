package dev.allot.cluster.steer;

import dev.allot.cluster.kafka.Snapshot;
import dev.allot.core.Buckets;
import dev.allot.core.Cancellation;
import dev.allot.diagnose.imports.ImportedMember;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.DoubleSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Tells costly records from slow members, knowing only what members read. In each {@link ReadInterval} the member
 * needed this share of its time:
 *
 * <pre>slowness of the member × Σ (records a second of a partition × cost of one of its records)</pre>
 *
 * <p>That share was 1 if it was busy, and otherwise at most 1. Say that a busy member reads 50 records a second from
 * each of A and B, while its peers keep up with 200. It may be slow, or A may be costly, or B. So this draws many
 * explanations that fit all the intervals, by simulated annealing. It prefers those in which most members are alike,
 * and most of a topic's partitions too.
 *
 * <p>Each move adds intervals that rule some explanations out: if A moves and its new owner falls behind, A is costly.
 * A plan is judged by how it would fare under all that are left.
 */
final class CostHypotheses {
    private static final int DRAWS = 24;
    private static final int MOST_SWEEPS = 100;

    /** Larger groups get fewer sweeps, so that all draws together look at about so many of the intervals' figures. */
    private static final int EFFORT = 4_000_000;

    /** The costs are seconds a record, by partition. The slowness is by member, and about 1 for the usual one. */
    record Explanation(double[] costs, double[] slowness) {

        /** By member: the share of its time that it would need. */
        double[] loads(double[] rates, int[] owners) {
            double[] loads = new double[slowness.length];
            for (int at = 0; at < owners.length; at++) {
                loads[owners[at]] += rates[at] * costs[at] * slowness[owners[at]];
            }
            return loads;
        }
    }

    /**
     * The prior of a factor's logarithm, as a mixture of two normal distributions. Most values are usual, and lie close
     * to 0.
     *
     * @param share the share of the values that are unusual
     * @param mean the mean of the unusual ones
     * @param spread their standard deviation
     */
    private record Prior(double share, double mean, double spread) {
        private static final double USUAL_SPREAD = 0.06;

        /** In an update, the prior's share weighs as much as so many observed values. */
        private static final double WEIGHT = 20;

        double draw(SplittableRandom random) {
            return random.nextDouble() < share
                    ? random.nextGaussian(mean, spread)
                    : random.nextGaussian(0, USUAL_SPREAD);
        }

        /** Where some partitions have turned out costly, others may well be, and by about as much. */
        Prior updatedBy(double[] values) {
            double[] unusual = Arrays.stream(values)
                    .filter(value -> Math.abs(value) > 3 * USUAL_SPREAD)
                    .toArray();
            double newMean = (mean + Arrays.stream(unusual).sum()) / (1 + unusual.length);
            double squares = Arrays.stream(unusual)
                    .map(value -> (value - newMean) * (value - newMean))
                    .sum();
            return new Prior(
                    (share * WEIGHT + unusual.length) / (WEIGHT + values.length),
                    newMean,
                    Math.sqrt((spread * spread + squares) / (1 + unusual.length)));
        }

        double logDensity(double value) {
            return Math.log(share * bell(value - mean, spread) + (1 - share) * bell(value, USUAL_SPREAD));
        }

        private static double bell(double distance, double spread) {
            return Math.exp(-distance * distance / (2 * spread * spread)) / spread;
        }
    }

    private static final Prior PARTITION = new Prior(0.15, 0.8, 1);
    private static final Prior MEMBER = new Prior(0.15, 0.5, 0.7);
    private static final Prior TOPIC = new Prior(0.6, 0, 1);

    private final List<ReadInterval> intervals;
    private final int[] readerOf;
    private final boolean[] wasBusy;
    private final int[][] intervalsOfMember;
    private final int[][] partitionsOfTopic;
    private final int[] topicOf;

    /** By partition: the intervals that it is in, and its rate in each. */
    private final int[][] intervalsOfPartition;

    private final double[][] ratesOfPartition;
    private final SplittableRandom random = new SplittableRandom(1);

    // The explanation being drawn. The first four are logarithms: a partition's cost is exp(ofAll + ofTopic +
    // ofPartition), and a member's slowness is exp(ofMember).
    private final double[] ofPartition;
    private final double[] ofMember;
    private final double[] ofTopic;
    private final double[] ofAll = new double[1];
    private final double[] costs;
    private final double[] slowness;
    /** By interval: the sum of rate × cost over its partitions. */
    private final double[] sums;
    /** By interval: how strongly a misfit counts at the present temperature. */
    private final double[] sharpness;
    /** By interval: its log-likelihood. */
    private final double[] fits;
    /** The factor by which every interval's error is widened. It falls from 12 to 1 during a draw. */
    private double temperature;

    private CostHypotheses(Snapshot.Shape shape, List<ReadInterval> intervals, List<String> readers) {
        this.intervals = intervals;
        int size = shape.partitions().size();
        readerOf = intervals.stream()
                .mapToInt(interval -> readers.indexOf(interval.member()))
                .toArray();
        intervalsOfMember = Buckets.byKey(readers.size(), readerOf);
        topicOf = IntStream.range(0, shape.topics().size())
                .flatMap(
                        topic -> shape.topics().get(topic).partitions().stream().mapToInt(partition -> topic))
                .toArray();
        partitionsOfTopic = Buckets.byKey(shape.topics().size(), topicOf);

        int[] intervalOfEntry = IntStream.range(0, intervals.size())
                .flatMap(interval ->
                        Arrays.stream(intervals.get(interval).partitions()).map(partition -> interval))
                .toArray();
        double[] rateOfEntry = intervals.stream()
                .flatMapToDouble(interval -> Arrays.stream(interval.rates()))
                .toArray();
        int[][] entries = Buckets.byKey(
                size,
                intervals.stream()
                        .flatMapToInt(interval -> Arrays.stream(interval.partitions()))
                        .toArray());
        intervalsOfPartition = Stream.of(entries)
                .map(own ->
                        Arrays.stream(own).map(entry -> intervalOfEntry[entry]).toArray())
                .toArray(int[][]::new);
        ratesOfPartition = Stream.of(entries)
                .map(own -> Arrays.stream(own)
                        .mapToDouble(entry -> rateOfEntry[entry])
                        .toArray())
                .toArray(double[][]::new);

        ofPartition = new double[size];
        ofMember = new double[readers.size()];
        ofTopic = new double[partitionsOfTopic.length];
        costs = new double[size];
        slowness = new double[readers.size()];
        sums = new double[intervals.size()];
        sharpness = new double[intervals.size()];
        wasBusy = new boolean[intervals.size()];
        IntStream.range(0, intervals.size())
                .forEach(at -> wasBusy[at] = intervals.get(at).wasBusy());
        fits = new double[intervals.size()];
    }

    /** Some interval must be a busy one. Those of members that have left still tell what partitions cost. */
    static List<Explanation> of(Snapshot.Shape shape, List<ReadInterval> intervals) {
        List<String> readers = Stream.concat(
                        shape.members().stream().map(ImportedMember::id),
                        intervals.stream().map(ReadInterval::member))
                .distinct()
                .toList();
        CostHypotheses search = new CostHypotheses(shape, intervals, readers);
        int figures = intervals.stream()
                .mapToInt(interval -> interval.partitions().length)
                .sum();
        int sweeps = Math.max(12, Math.min(MOST_SWEEPS, EFFORT / DRAWS / figures));
        return Stream.generate(() -> search.draw(sweeps, shape.members().size()))
                .limit(DRAWS)
                .toList();
    }

    private Explanation draw(int sweeps, int members) {
        Stream.of(ofPartition, ofMember, ofTopic).forEach(values -> Arrays.fill(values, 0));
        Arrays.fill(slowness, 1);
        ofAll[0] = -Math.log(intervals.stream()
                .mapToDouble(interval -> Arrays.stream(interval.rates()).sum())
                .max()
                .orElseThrow());
        for (int sweep = 0; sweep < sweeps; sweep++) {
            Cancellation.check();
            // The intervals count for little at first, so that the search can pass between explanations that are far
            // apart.
            temperature = Math.pow(12, Math.max(0, 1 - 1.3 * sweep / sweeps));
            Arrays.setAll(sharpness, at -> 2 / (temperature * intervals.get(at).error()));
            refitAll();
            sweep();
        }
        return new Explanation(costs.clone(), Arrays.copyOf(slowness, members));
    }

    private void sweep() {
        Prior ofCosts = PARTITION.updatedBy(ofPartition);
        for (int at = 0; at < ofPartition.length; at++) {
            int partition = at;
            vary(ofPartition, at, ofCosts, () -> reprice(partition));
            trySwap(at);
        }
        for (int at = 0; at < ofMember.length; at++) {
            int member = at;
            vary(ofMember, at, MEMBER, () -> rescale(member));
        }
        for (int at = 0; ofTopic.length > 1 && at < ofTopic.length; at++) {
            int[] own = partitionsOfTopic[at];
            vary(
                    ofTopic,
                    at,
                    TOPIC,
                    () -> Arrays.stream(own).mapToDouble(this::reprice).sum());
        }
        double level = ofAll[0];
        ofAll[0] += random.nextGaussian(0, 0.03 * temperature);
        keepOrUndo(0, this::refitAll, () -> ofAll[0] = level);
    }

    /** Tries a small step, or a fresh draw from the prior. */
    private void vary(double[] values, int at, Prior prior, DoubleSupplier refit) {
        double old = values[at];
        boolean isFresh = random.nextBoolean();
        values[at] = isFresh ? prior.draw(random) : random.nextGaussian(old, 0.2);
        keepOrUndo(isFresh ? 0 : prior.logDensity(values[at]) - prior.logDensity(old), refit, () -> values[at] = old);
    }

    /** Of two partitions that one member read, it may be the other that is costly. */
    private void trySwap(int one) {
        int[] own = intervalsOfPartition[one];
        if (own.length > 0) {
            int[] beside = intervals.get(own[random.nextInt(own.length)]).partitions();
            int other = beside[random.nextInt(beside.length)];
            Runnable swap = () -> {
                double first = ofPartition[one];
                ofPartition[one] = ofPartition[other];
                ofPartition[other] = first;
            };
            if (Math.abs(ofPartition[one] - ofPartition[other]) > 0.3) {
                swap.run();
                keepOrUndo(0, () -> reprice(one) + reprice(other), swap);
            }
        }
    }

    /** The Metropolis rule: a change that fits better is kept, and one that fits worse only now and then. */
    private void keepOrUndo(double priorGain, DoubleSupplier refit, Runnable undo) {
        if (Math.log(random.nextDouble()) > priorGain + refit.getAsDouble()) {
            undo.run();
            double unused = refit.getAsDouble();
        }
    }

    /** This and the next ones return how much better the intervals now fit, as a difference of log-likelihoods. */
    private double refitAll() {
        Arrays.setAll(costs, this::cost);
        double gain = 0;
        for (int at = 0; at < sums.length; at++) {
            ReadInterval interval = intervals.get(at);
            sums[at] = 0;
            for (int entry = 0; entry < interval.partitions().length; entry++) {
                sums[at] += interval.rates()[entry] * costs[interval.partitions()[entry]];
            }
            gain += refit(at);
        }
        return gain;
    }

    private double reprice(int partition) {
        double rise = cost(partition) - costs[partition];
        costs[partition] += rise;
        double gain = 0;
        for (int entry = 0; entry < intervalsOfPartition[partition].length; entry++) {
            int interval = intervalsOfPartition[partition][entry];
            sums[interval] += rise * ratesOfPartition[partition][entry];
            gain += refit(interval);
        }
        return gain;
    }

    /**
     * A large error weighs in proportion, not squared, so that an interval from before a change of costs can be
     * outvoted.
     */
    private double refit(int at) {
        double load = slowness[readerOf[at]] * sums[at];
        double off = load > 1 || wasBusy[at] ? (load - 1) * sharpness[at] / (load + 1) : 0;
        double before = fits[at];
        fits[at] = -2 * Math.sqrt(1 + off * off / 2);
        return fits[at] - before;
    }

    private double rescale(int member) {
        slowness[member] = Math.exp(ofMember[member]);
        double gain = 0;
        for (int interval : intervalsOfMember[member]) {
            gain += refit(interval);
        }
        return gain;
    }

    private double cost(int partition) {
        return Math.exp(ofAll[0] + ofTopic[topicOf[partition]] + ofPartition[partition]);
    }
}
