package dev.allot.bench;

import dev.allot.core.group.Assignment;
import dev.allot.core.group.Group;
import dev.allot.core.group.Member;
import dev.allot.core.group.Subscription;
import dev.allot.core.group.Topic;
import dev.allot.core.group.Topics;
import dev.allot.testing.RandomGroups;
import dev.allot.testing.WeightedGroups;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The groups that the benchmarks run. */
public enum Shape {
    EVERYDAY("everyday", 20, 10, 24),
    SAME_100K("same-100k", 10_000, 100, 1000),
    SAME_1M("same-1m", 2000, 500, 2000),
    ODD_ONE_1M("odd-one-1m", 2000, 500, 2000),
    BUCKETS_100K("buckets-100k", 10_000, 1000, 100),
    ROLLOUT_100K("rollout-100k", 1000, 100, 1000),
    RANDOM_10K("random-10k", 500, 100, 100),
    RANDOM_100K("random-100k", 2000, 500, 200),
    RACKS_10K("racks-10k", 500, 50, 200),
    RACKS_100K("racks-100k", 2000, 100, 1000),
    /** Only for the weighted strategy. */
    ZIPF_100K("zipf-100k", 2000, 100, 1000);

    static final Set<Shape> UNWEIGHTED = EnumSet.range(EVERYDAY, RACKS_100K);

    final String label;
    private final int memberCount;
    private final int topicCount;
    private final int partitionsPerTopic;

    Shape(String label, int memberCount, int topicCount, int partitionsPerTopic) {
        this.label = label;
        this.memberCount = memberCount;
        this.topicCount = topicCount;
        this.partitionsPerTopic = partitionsPerTopic;
    }

    boolean hasRacks() {
        return racks() > 0;
    }

    private int racks() {
        return this == RACKS_10K || this == RACKS_100K ? 6 : 0;
    }

    public Group fresh() {
        Random random = new Random(42);
        int size = partitionsPerTopic;
        Topics topics = new Topics(IntStream.range(0, topicCount)
                .mapToObj(topic -> new Topic(
                        "topic-%04d".formatted(topic),
                        size,
                        hasRacks() ? replicaRacks(size, new Random(topic * 7919L)) : null,
                        null))
                .toList());
        Map<Subscription, Subscription> shared = new HashMap<>();
        List<Member> members = new ArrayList<>();
        for (int index = 0; index < memberCount; index++) {
            int member = index;
            Subscription subscription =
                    Subscription.of(IntStream.range(0, topicCount).filter(topic -> reads(member, topic, random)));
            members.add(new Member(
                    "member-%05d".formatted(member),
                    null,
                    shared.computeIfAbsent(subscription, key -> key),
                    Member.NO_GENERATION,
                    hasRacks() ? "rack-" + random.nextInt(racks()) : null));
        }
        return this == ZIPF_100K ? zipfWeighted(Group.of(topics, members)) : Group.of(topics, members);
    }

    /** Without its last 2% of members. */
    Group beforeChurn() {
        Group all = fresh();
        return Group.of(all.topics(), all.members().subList(0, memberCount - Math.max(2, memberCount / 50)));
    }

    /** Once that group has settled, the last 2% join and the first 1% leave. */
    public Group afterChurn(Function<Group, Assignment> settle) {
        Group all = fresh();
        Group after = Group.of(all.topics(), all.members().subList(Math.max(1, memberCount / 100), memberCount));
        return RandomGroups.holding(after, settle.apply(beforeChurn()));
    }

    /** The k-th heaviest partition weighs 1 / k, and they stand in random order. */
    private static Group zipfWeighted(Group group) {
        List<Integer> ranks = IntStream.rangeClosed(1, group.topics().partitionCount())
                .boxed()
                .collect(Collectors.toCollection(ArrayList::new));
        Collections.shuffle(ranks, new Random(42));
        Iterator<Integer> rank = ranks.iterator();
        return WeightedGroups.reweighted(group, weight -> 1.0 / rank.next());
    }

    private boolean reads(int member, int topic, Random random) {
        return switch (this) {
            case ODD_ONE_1M -> member != memberCount / 2 || topic == 0;
            case BUCKETS_100K -> 5 * member / memberCount == 5 * topic / topicCount;
            case ROLLOUT_100K -> 10 * member >= 7 * memberCount || topic < 80;
            case RANDOM_10K, RANDOM_100K -> random.nextInt(10) == 0;
            default -> true;
        };
    }

    private List<List<String>> replicaRacks(int partitions, Random random) {
        return Stream.generate(() -> random.ints(0, racks())
                        .distinct()
                        .limit(2)
                        .mapToObj(rack -> "rack-" + rack)
                        .toList())
                .limit(partitions)
                .toList();
    }
}
