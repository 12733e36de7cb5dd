package dev.allot.core.group;

import dev.allot.core.IntList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Some of a group's partitions, as a group of their own that any solver can take. The members keep their indexes.
 *
 * @param originals by partition: its index in the whole group
 */
public record Subgroup(Group group, int[] originals) {
    /**
     * Each section is a test on partitions. A topic becomes one topic for each section that has some of its partitions.
     * Joins are dropped.
     */
    public static Subgroup of(Group whole, IntPredicate... sections) {
        List<Topic> topics = new ArrayList<>();
        IntList partitions = new IntList();
        // By topic of the whole: the first topic that was made from it or from a later one.
        int[] firstMade = new int[whole.topics().count() + 1];
        for (int index = 0; index < whole.topics().count(); index++) {
            Topic topic = whole.topics().get(index);
            int first = whole.topics().first(index);
            for (int section = 0; section < sections.length; section++) {
                int[] chosen = IntStream.range(first, first + topic.partitions())
                        .filter(sections[section])
                        .toArray();
                if (chosen.length > 0) {
                    Arrays.stream(chosen).forEach(partitions::add);
                    // No character sorts before this one, so the topics stay in order.
                    topics.add(part(
                            topic,
                            topic.name() + "\0".repeat(section),
                            Arrays.stream(chosen)
                                    .map(partition -> partition - first)
                                    .toArray()));
                }
            }
            firstMade[index + 1] = topics.size();
        }
        int[] originals = partitions.toArray();
        Group group = whole.reading(new Topics(topics), resubscribed(whole, firstMade))
                .with(whole.ownership().select(originals));
        return new Subgroup(group, originals);
    }

    private static Topic part(Topic topic, String name, int[] numbers) {
        List<List<@Nullable String>> racks = topic.replicaRacks();
        return new Topic(
                name,
                numbers.length,
                racks == null
                        ? null
                        : Arrays.stream(numbers).mapToObj(racks::get).toList(),
                topic.weights() == null
                        ? null
                        : Arrays.stream(numbers).mapToDouble(topic::weight).toArray());
    }

    private static List<Member> resubscribed(Group whole, int[] firstMade) {
        Cohorts cohorts = whole.cohorts();
        List<Subscription> ofCohort = IntStream.range(0, cohorts.count())
                .mapToObj(cohort -> Subscription.of(Arrays.stream(cohorts.topics(cohort))
                        .flatMap(topic -> IntStream.range(firstMade[topic], firstMade[topic + 1]))))
                .toList();
        return IntStream.range(0, whole.memberCount())
                .mapToObj(member -> whole.members().get(member).reading(ofCohort.get(cohorts.of(member))))
                .toList();
    }

    /** Copies an assignment of the subgroup into one of the whole group. */
    public Assignment copy(Assignment from, Assignment to) {
        for (int partition = 0; partition < originals.length; partition++) {
            to.assign(originals[partition], from.memberOf(partition));
        }
        return to;
    }
}
