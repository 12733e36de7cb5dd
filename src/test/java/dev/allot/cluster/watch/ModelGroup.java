package dev.allot.cluster.watch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.api.refusal.Reason;
import dev.allot.api.refusal.Refusal;
import dev.allot.assign.history.Leases;
import dev.allot.assign.history.MemoryLeases;
import dev.allot.assign.history.Shelves;
import dev.allot.cluster.scale.Replicas;
import dev.allot.cluster.scale.ScalePolicy;
import dev.allot.cluster.steer.Steering;
import dev.allot.cluster.steer.SteeringRules;
import dev.allot.cluster.watch.ModelCluster.Coordinated;
import dev.allot.traffic.load.SteeringNote;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntUnaryOperator;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.ConsumerGroupDescription;
import org.apache.kafka.clients.admin.MemberAssignment;
import org.apache.kafka.clients.admin.MemberDescription;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.GroupState;
import org.apache.kafka.common.GroupType;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.TopicPartition;

/**
 * A seeded group under the real watch, played as queues in steps of a second, so that the truth about it is known. Each
 * member fetches from all its partitions, works through them one at a time, and commits on its own clock. Its assignor
 * keeps counts even, and is sticky.
 */
final class ModelGroup implements Coordinated {
    static final String ID = "g";

    private static final AtomicInteger CLUSTERS = new AtomicInteger();
    private static final int FETCH = 2000;
    private static final int HANDOVER_SECONDS = 4;

    enum Commits {
        /** Its positions, as Java's auto-commit does. */
        ON_A_TIMER,
        /** The offset after the last record that it has handled, and nothing where it has handled none. */
        BY_RECORD,
        /** The offset of that record itself. */
        ONE_SHORT,
        /** Each time that it has worked through all that it fetched. */
        AFTER_EACH_POLL,
        /** Each partition on a clock of its own. */
        BY_FILE
    }

    final ModelCluster cluster = new ModelCluster();
    final ModelCoordinator coordinator = new ModelCoordinator();
    final List<Place> places = new ArrayList<>();
    final List<Worker> workers = new ArrayList<>();
    final BitSet stuck = new BitSet();

    /** By partition: records a second, and what a record costs beside the usual one. */
    double[] rates = {};

    double[] costs = {};

    /** Records a second, for each new member and for all together. */
    double speed;

    double sharedLimit = Double.POSITIVE_INFINITY;

    Commits commits = Commits.ON_A_TIMER;
    int commitSeconds = 5;

    /** How long a commit takes to arrive, at most. */
    int checkpointSeconds;

    /** How old a record must be before it is read, as on a retry topic. */
    int delaySeconds;

    /** Whether its workers call assign(), and so are no members. */
    boolean assigns;

    int now;

    /** The seconds between readings. */
    int interval = 10;

    /** Off where only the queues matter. */
    boolean isWatched = true;

    ClusterWatch watch;

    /** A second replica, which reads at other moments. */
    ClusterWatch twin;

    /** Whether its consumers use the classic protocol, though it is listed for steering. */
    boolean isClassic;

    /** How often the broker has turned it classic again. */
    int reversions;

    private final Random random;
    private Supplier<ClusterWatch> newWatch;
    private boolean isSteered;
    private boolean wasConverted;
    private int names;
    private int rebalancingUntil;

    final class Worker {
        final String id = "member-" + (1000 + names++);
        final List<Integer> held = new ArrayList<>();
        double speed = ModelGroup.this.speed * random.nextDouble(0.95, 1.05);

        private double nextCommit = Double.NaN;
        private int turn;

        private void work(double effort) {
            for (int polls = 0; effort > 1e-9 && polls < 3 && !held.isEmpty(); ) {
                if (turn >= held.size()) {
                    poll();
                    polls++;
                }
                int at = held.get(turn);
                Place place = places.get(at);
                double cost = place.position < place.log.compactedTo ? costs[at] / 5 : costs[at];
                boolean isHeld = stuck.get(at) || now < place.pausedUntil;
                long blank = place.log.blanks.nextSetBit((int) place.position);
                long until = blank < 0 ? place.fetchedTo : Math.min(blank, place.fetchedTo);
                double read = isHeld ? 0 : Math.max(0, Math.min(effort / cost, until - place.position));
                place.position += read;
                effort -= read * cost;
                if (!isHeld && place.position > until - 1e-6 && until < place.fetchedTo) {
                    place.position = (double) Math.min(place.fetchedTo, place.log.blanks.nextClearBit((int) until));
                } else if (effort > 1e-9) {
                    turn++;
                }
            }
            commitIfDue();
        }

        private void poll() {
            turn = 0;
            for (int at : held) {
                Place place = places.get(at);
                if (commits == Commits.AFTER_EACH_POLL) {
                    commit(at);
                }
                if (place.position < place.log.start || place.position > place.log.end) {
                    place.moveTo(place.log.start);
                }
                long readable = delaySeconds == 0 ? place.log.stable : place.log.endAt(now - delaySeconds);
                place.fetchedTo = Math.min(readable, (long) place.position + FETCH);
            }
        }

        private void commitIfDue() {
            nextCommit = Double.isNaN(nextCommit) ? now + random.nextDouble(commitSeconds) : nextCommit;
            boolean isDue = now >= nextCommit && commits != Commits.AFTER_EACH_POLL;
            nextCommit = isDue ? Math.max(now, nextCommit + commitSeconds * random.nextDouble(1, 1.03)) : nextCommit;
            int arrivesAt = isDue || commits == Commits.BY_FILE ? now + random.nextInt(checkpointSeconds + 1) : now;
            for (int at : held) {
                Place place = places.get(at);
                if (commits == Commits.BY_FILE ? now >= place.nextFile : isDue) {
                    place.nextFile = now + commitSeconds * random.nextDouble(place.nextFile == 0 ? 0.1 : 0.6, 1);
                    place.checkpoint = offsetToCommit(place);
                    place.checkpointAt = arrivesAt;
                }
                if (place.checkpoint >= 0 && now >= place.checkpointAt) {
                    place.committed = place.checkpoint;
                    place.checkpoint = -1;
                }
            }
        }
    }

    /** It reads one topic, t. */
    ModelGroup(long seed, int size, int members, double rate, double speed) {
        random = new Random(new SplittableRandom(seed).nextLong());
        this.speed = speed;
        add(cluster.create("t", size), rate);
        cluster.groups.put(ID, this);
        watch(10, 300, SteeringRules.NONE, new MemoryLeases());
        resize(members);
    }

    /** Adds partitions that get about so many records a second. They have no reader until the next rebalance. */
    List<Place> add(List<ModelLog> logs, double rate) {
        List<Place> added = logs.stream().map(Place::new).toList();
        places.addAll(added);
        rates = DoubleStream.concat(
                        Arrays.stream(rates),
                        random.doubles(logs.size(), 0.9, 1.1).map(share -> share * rate))
                .toArray();
        costs = DoubleStream.concat(Arrays.stream(costs), logs.stream().mapToDouble(log -> 1))
                .toArray();
        return added;
    }

    /** Starts a new watch, with these times in seconds. */
    void watch(int interval, int window, SteeringRules rules, Leases leases, String... more) {
        this.interval = interval;
        isSteered = rules.groups() != null;
        String name = "model-" + CLUSTERS.incrementAndGet();
        String[] settings = Stream.concat(
                        Stream.of("interval=" + interval + "s", "window=" + window + "s"), Stream.of(more))
                .toArray(String[]::new);
        newWatch = () -> cluster.watch(
                name,
                rules,
                coordinator.connect(),
                leases,
                leases instanceof Shelves shelves ? shelves : Shelves.NONE,
                settings);
        restartAllot();
    }

    /** Starts two replicas on default settings. */
    ModelRedis replicate(SteeringRules rules) {
        ModelRedis redis = new ModelRedis(cluster);
        watch(10, 300, rules, redis);
        restartTwin();
        return redis;
    }

    void restartTwin() {
        twin = newWatch.get();
    }

    void restartAllot() {
        watch = newWatch.get();
    }

    private void follow(SteeringNote note) {
        rebalancingUntil = now + HANDOVER_SECONDS;
        for (SteeringNote.NotedMove move : note.moves()) {
            Integer partition = move.partition().number();
            commit(partition);
            places.get(partition).pausedUntil = rebalancingUntil;
            workers.forEach(worker -> worker.held.remove(partition));
            workers.stream()
                    .filter(worker -> SteeringNote.key(worker.id, null) == move.to())
                    .forEach(worker -> worker.held.add(partition));
        }
    }

    /** The records a second that a member gets, weighed by their cost. */
    double load(Worker worker) {
        return worker.held.stream().mapToDouble(at -> rates[at] * costs[at]).sum();
    }

    /** The share of its time that the busiest member truly needs. */
    double peak() {
        return workers.stream()
                .mapToDouble(worker -> load(worker) / worker.speed)
                .max()
                .orElseThrow();
    }

    void resize(int members) {
        while (workers.size() < members) {
            workers.add(new Worker());
        }
        workers.subList(members, workers.size()).clear();
        rebalance();
    }

    void stopOldest() {
        workers.remove(0);
        rebalance();
    }

    void rebalance() {
        rebalancingUntil = now + HANDOVER_SECONDS;
        List<Integer> free = IntStream.range(0, places.size())
                .filter(at -> places.get(at).isSubscribed)
                .boxed()
                .collect(Collectors.toCollection(ArrayList::new));
        int size = free.size();
        List<Worker> fullestFirst = new ArrayList<>(workers);
        fullestFirst.sort(Comparator.comparingInt(worker -> -worker.held.size()));
        IntUnaryOperator quota = at -> (size + workers.size() - 1 - at) / workers.size();
        for (int at = 0; at < workers.size(); at++) {
            List<Integer> held = fullestFirst.get(at).held;
            held.removeIf(partition -> !places.get(partition).isSubscribed);
            held.subList(Math.min(held.size(), quota.applyAsInt(at)), held.size())
                    .clear();
            free.removeAll(held);
        }
        free.stream().filter(at -> places.get(at).fetchedTo > 0).forEach(this::commit);
        Collections.shuffle(free, random);
        for (int at = 0; at < workers.size(); at++) {
            while (fullestFirst.get(at).held.size() < quota.applyAsInt(at)) {
                places.get(free.get(0)).pausedUntil = rebalancingUntil;
                fullestFirst.get(at).held.add(free.remove(0));
            }
        }
    }

    private void commit(int partition) {
        Place place = places.get(partition);
        place.committed = offsetToCommit(place);
        place.checkpoint = -1;
    }

    private long offsetToCommit(Place place) {
        if (commits != Commits.BY_RECORD && commits != Commits.ONE_SHORT) {
            return (long) place.position;
        }
        long lastRecord = place.log.blanks.previousClearBit((int) place.position - 1);
        return lastRecord < place.log.start ? place.committed : lastRecord + (commits == Commits.BY_RECORD ? 1 : 0);
    }

    /** So many seconds' traffic at once. */
    void burst(double seconds) {
        for (int at = 0; at < places.size(); at++) {
            places.get(at).log.append(poisson(rates[at] * seconds));
        }
    }

    private long poisson(double mean) {
        if (mean > 10) {
            return Math.max(0, Math.round(mean + Math.sqrt(mean) * random.nextGaussian()));
        }
        long count = 0;
        for (double at = random.nextExponential(); at < mean; at += random.nextExponential()) {
            count++;
        }
        return count;
    }

    void multiplyRates(double factor) {
        Arrays.setAll(rates, partition -> factor * rates[partition]);
    }

    void run(int seconds) {
        for (int end = now + seconds; now < end; ) {
            cluster.now = ++now;
            coordinator.take(now).ifPresent(this::follow);
            if (isClassic && !isConverted() && wasConverted) {
                reversions++;
            }
            wasConverted = isConverted();
            burst(1);
            places.forEach(place -> place.log.tick(now));
            workers.forEach(worker -> worker.work(Math.min(worker.speed, sharedLimit / workers.size())));
            if (isRead()) {
                read(watch);
            }
            if (twin != null && now % interval == interval * 2 / 5) {
                read(twin);
            }
        }
    }

    private boolean isConverted() {
        return isClassic && coordinator.visitors() > 0;
    }

    /** Whether the watch reads the cluster in this second. */
    boolean isRead() {
        return isWatched && now % interval == 0;
    }

    static void read(ClusterWatch watch) {
        try {
            watch.read();
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    @Override
    public ConsumerGroupDescription description() {
        if (assigns || workers.isEmpty()) {
            return null;
        }
        Stream<MemberDescription> readers =
                workers.stream().map(worker -> member(worker.id, "consumer-g-1", worker.held, !isClassic));
        List<MemberDescription> members = Stream.concat(
                        readers,
                        IntStream.range(0, isSteered ? coordinator.visitors() : 0)
                                .mapToObj(number -> member("allot-" + number, SteeringNote.CLIENT_ID, List.of(), true)))
                .toList();
        boolean brokerAssigns = isSteered && (!isClassic || isConverted());
        return new ConsumerGroupDescription(
                ID,
                false,
                members,
                brokerAssigns ? "allot-weighted" : "cooperative-sticky",
                brokerAssigns ? GroupType.CONSUMER : GroupType.CLASSIC,
                now < rebalancingUntil ? GroupState.PREPARING_REBALANCE : GroupState.STABLE,
                new Node(coordinator.broker, "broker", 9092),
                Set.of(),
                Optional.empty(),
                Optional.empty());
    }

    private MemberDescription member(String id, String clientId, List<Integer> held, boolean isUpgraded) {
        return new MemberDescription(
                id,
                Optional.empty(),
                Optional.empty(),
                clientId,
                "",
                new MemberAssignment(
                        held.stream().map(at -> places.get(at).log.id).collect(Collectors.toSet())),
                Optional.empty(),
                Optional.empty(),
                Optional.of(isUpgraded));
    }

    @Override
    public Map<TopicPartition, OffsetAndMetadata> offsets() {
        return places.stream()
                .filter(place -> place.committed >= 0)
                .collect(Collectors.toMap(place -> place.log.id, place -> new OffsetAndMetadata(place.committed)));
    }

    /** Its offsets expire, or somebody deletes it. */
    void vanish() {
        cluster.groups.remove(ID);
    }

    /** Null while it is not watched. */
    Verdict verdict() {
        return watch.overview().groups().get(ID);
    }

    String status() {
        return verdict().row().status();
    }

    int replicas() {
        return scale().replicas();
    }

    Replicas scale() {
        return watch.replicas(ID, ScalePolicy.DEFAULT);
    }

    /** Empty where the answer is 503. */
    static OptionalInt ask(ClusterWatch replica, ScalePolicy policy) {
        try {
            return OptionalInt.of(replica.replicas(ID, policy).replicas());
        } catch (Refusal refusal) {
            assertThat(refusal.reason).isEqualTo(Reason.CLUSTER_UNAVAILABLE);
            return OptionalInt.empty();
        }
    }

    Steering steering() {
        return watch.steering.shown().apply(ID, verdict().row().stale());
    }

    long committed(int partition) {
        return places.get(partition).committed;
    }

    long lag(int partition) {
        return places.get(partition).log.end - committed(partition);
    }

    /** The records that it is meant to read and has not committed. */
    long waiting() {
        return places.stream()
                .filter(place -> place.isSubscribed)
                .mapToLong(place -> place.log.recordsFrom(place.committed > place.log.end ? 0 : place.committed))
                .sum();
    }

    /** The age in seconds of the oldest record past this offset. */
    int oldest(ToLongFunction<Place> offset) {
        return places.stream()
                .filter(place -> place.isSubscribed)
                .mapToInt(place ->
                        Math.max(0, now - place.log.secondOf(Math.max(place.log.start, offset.applyAsLong(place)))))
                .max()
                .orElseThrow();
    }

    /** The age of the oldest record that is not committed. */
    int trueLagSeconds() {
        return oldest(place -> place.committed);
    }
}
