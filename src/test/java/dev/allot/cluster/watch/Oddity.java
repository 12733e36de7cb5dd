package dev.allot.cluster.watch;

import dev.allot.cluster.watch.ModelGroup.Commits;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * Something odd but ordinary that can happen to a group, its cluster or Allot, and that calls for nobody. A constant
 * with a source stands for a situation from that project's tracker.
 */
@SuppressWarnings("ImmutableEnumChecker") // The lambdas have no state.
enum Oddity {
    /** The group has offsets on a topic that it left long ago. */
    LEFT_TOPIC(story -> story.addTopic("old", story.rate(0.5)).forEach(place -> place.isSubscribed = false)),

    /** It is deployed without one of its topics. */
    DROPS_A_TOPIC(story -> {
        List<Place> dropped = story.addTopic("dropped", story.rate(0.1));
        story.sometime(0, () -> {
            dropped.forEach(place -> place.isSubscribed = false);
            story.group.rebalance();
        });
    }),

    UNUSED_TOPIC(story -> story.addTopic("unused", 0).forEach(place -> place.committed = -1)),

    /** Burrow 38 and 338: a topic gets a record after a long silence. */
    VERY_QUIET_TOPIC(story -> story.addTopic("quiet", 1 / 900.0)),

    /** Members find them at their next refresh of the metadata. */
    ADDED_PARTITIONS(story -> {
        int refresh = story.random.nextInt(300);
        story.sometime(refresh, () -> {
            story.group.multiplyRates(0.9);
            story.group
                    .add(story.group.cluster.grow("t", 2), story.group.rates[0] / 2)
                    .forEach(place -> place.committed = -1);
            story.after(refresh, story.group::rebalance);
        });
    }),

    /** Retention has emptied a quiet log, and the commit lies below its start. */
    EMPTIED_LOG(story -> story.addTopic("emptied", 0).forEach(place -> empty(place, 1000))),

    /** KEDA 7936 and kafka-lag-exporter 45: the same, with no commit at all. */
    EMPTIED_LOG_WITHOUT_COMMIT(story -> story.addTopic("expired", 0).forEach(place -> empty(place, -1))),

    /** KAFKA-12635: MirrorMaker has copied an offset that lies past the end of an empty log. */
    MIRRORED_OFFSET(story -> story.addTopic("mirrored", 0).forEach(place -> place.committed = 5000)),

    TRANSACTIONS(story -> story.logs().forEach(log -> log.transactionSeconds = 1 + story.seed % 3)),

    /** klag-exporter 104: the producer keeps each transaction open for minutes, as Flink does. */
    LONG_TRANSACTIONS(story ->
            story.addTopic("checkpointed", story.rate(0.02)).forEach(place -> place.log.transactionSeconds = 300)),

    /** Druid 16689 and FLINK-33484: a quiet topic ends with a transaction that was aborted. */
    ABORTED_TAIL(story -> {
        ModelLog log = story.addTopic("aborted", 0).get(0).log;
        log.transactionSeconds = 800;
        story.sometime(0, () -> {
            log.append(3);
            story.after(700, () -> log.abort(story.random.nextInt(40)));
        });
    }),

    /** prometheus-kafka-consumer-group-exporter 32: the client commits the last offset that it has read. */
    COMMITS_ONE_SHORT(story ->
            story.group.commits = story.group.commits == Commits.BY_RECORD ? Commits.ONE_SHORT : story.group.commits),

    /** It begins by working off an old backlog in a compacted log. */
    COMPACTED_BACKLOG(story -> {
        story.group.burst(600);
        story.logs().forEach(log -> log.compactedTo = log.end);
    }),

    RECREATED_TOPIC(story -> {
        List<Place> places = story.addTopic("again", story.rate(0.1));
        story.sometime(0, () -> {
            List<ModelLog> logs = story.group.cluster.create("again", places.size());
            IntStream.range(0, logs.size()).forEach(at -> places.get(at).log = logs.get(at));
        });
    }),

    OLD_TIMESTAMPS(story -> {
        story.logs().forEach(log -> log.timestampsTrail = 86_400L * (story.seed % 2 == 0 ? 6 : 900));
        story.group.cluster.retentions.put("t", Duration.ofDays(7).toMillis());
    }),

    /** Burrow 237: in a burst, partitions wait for their turn. */
    BURST(story -> story.sometime(300, () -> story.group.burst(story.isOfSlowJobs() ? 60 : 120))),

    /** Burrow 714: the offsets are set back, to read some minutes again. */
    REWIND(story -> story.sometime(
            300,
            () -> story.group.places.stream()
                    .filter(place -> !story.group.workers.isEmpty()
                            && place.isSubscribed
                            && place.committed > 0
                            && place.committed <= place.log.end)
                    .forEach(place -> {
                        place.moveTo(Math.min(
                                place.committed, Math.max(place.log.start, place.log.endAt(story.group.now - 120))));
                        place.committed = (long) place.position;
                    }))),

    ROLLING_DEPLOY(story -> story.sometime(30 * story.members, () -> {
        for (int pod = 0; pod < story.members; pod++) {
            story.after(30 * pod, () -> story.unlessTroubled(() -> story.group.resize(story.group.workers.size() + 1)));
            story.after(30 * pod + 15, () -> story.unlessTroubled(story.group::stopOldest));
        }
    })),

    /** A deploy stops all members first. */
    FULL_STOP(story -> story.sometime(
            300,
            () -> story.unlessTroubled(() -> {
                story.group.resize(0);
                story.after(
                        story.random.nextInt(10, 90),
                        () -> story.unlessTroubled(() -> story.group.resize(story.members)));
            }))),

    SCALED_BY_HAND(story -> story.sometime(
            0, () -> story.unlessTroubled(() -> story.group.resize(story.members + story.random.nextInt(1, 4))))),

    UNREACHABLE_BROKER(story -> story.during(
            story.random.nextInt(30, 600),
            isOn -> story.logs().stream()
                    .filter(log -> log.id.partition() % 3 == 1)
                    .forEach(log -> log.isReachable = !isOn))),

    /** kafka_exporter 311: a partition has no leader while one is elected. */
    LEADER_ELECTION(story -> story.during(20, isOn -> story.logs().get(0).hasLeader = !isOn)),

    /** kafka_exporter 76 and 437: a broker gives an end that is below the commit. */
    STALE_LOG_END(story -> story.during(10, isOn -> story.logs().forEach(log -> log.endError = isOn ? log.end : 0))),

    /** Redpanda 5079 and Burrow 150: while a broker restarts, its groups can be neither listed nor read. */
    COORDINATOR_MOVES(story -> story.during(40, isOn -> {
        story.group.cluster.coordinatorsAreLoading = isOn;
        story.group.coordinator.broker++;
    })),

    /** Azure Event Hubs. */
    EMPTY_GROUPS_ARE_NOT_LISTED(
            story -> story.after(620, () -> story.group.cluster.listsEmptyGroups = story.group.assigns)),

    SLOW_READINGS(story -> story.during(600, isOn -> story.group.interval = isOn ? 35 + 35 * (story.seed % 2) : 10)),

    GAP_OF_AN_HOUR(story -> story.during(3600, isOn -> story.group.cluster.isDown = isOn)),

    RESTART_OF_ALLOT(story -> story.sometime(0, story::restartAllot));

    private final Consumer<Story> setup;

    Oddity(Consumer<Story> setup) {
        this.setup = setup;
    }

    void addTo(Story story) {
        setup.accept(story);
    }

    private static void empty(Place place, long committed) {
        place.log.append(5000);
        place.log.start = place.log.end;
        place.committed = committed;
    }
}
