package dev.allot.diagnose.imports;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.allot.core.Cancellation;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.kafka.common.TopicPartition;

/**
 * Works out who reads what, which Kafka does not show. Members are taken to read the same topics if they hold parts of
 * one topic or are replicas of one application, directly or through others.
 *
 * <p>The range assignor tells more. It gives a member a second partition of a topic only when every subscriber has one,
 * so whoever has none of that topic does not read it. And it gives the first subscriber a partition of every topic, so
 * several members that share no topic at all cannot have one subscription.
 */
final class Subscriptions {
    /** A UUID, or the host in {@code program@host}. */
    private static final Pattern INSTANCE = Pattern.compile(Column.Shapes.UUID_ENDING + "|@.*");

    private static final Pattern BETWEEN_WORDS = Pattern.compile("[^\\p{L}\\d]+");

    /** A letter, a hash, or the suffix of a pod's name, which has no vowels. */
    private static final Pattern SERIAL = Pattern.compile(".|(?=.*\\d)\\p{XDigit}++|[b-df-hj-np-tv-xz\\d]{5,}+");

    private static final Pattern DIGITS = Pattern.compile("\\d+");

    private final Map<Integer, String> applications = new HashMap<>();
    private final Map<Integer, Set<String>> heldByMember = new HashMap<>();
    private final Map<String, List<String>> byApplication;
    private final List<String> topics;
    private final Set<String> onlyForHolders = new HashSet<>();

    Subscriptions(
            MemberIndex memberIndex,
            Collection<Integer> members,
            Map<Integer, List<TopicPartition>> held,
            List<String> topics,
            boolean byRange) {
        this.topics = topics;
        boolean apart = byRange && held.size() > 1 && shareNoTopic(held.values());
        members.forEach(
                member -> applications.put(member, apart ? member.toString() : application(memberIndex.get(member))));
        Map<String, Set<String>> heldByApplication = new HashMap<>();
        held.forEach((member, partitions) -> {
            Set<String> names = new HashSet<>();
            for (TopicPartition partition : partitions) {
                if (!names.add(partition.topic()) && byRange) {
                    onlyForHolders.add(partition.topic());
                }
            }
            heldByMember.put(member, names);
            heldByApplication
                    .computeIfAbsent(requireNonNull(applications.get(member)), first -> new HashSet<>())
                    .addAll(names);
        });
        byApplication = separate(heldByApplication);
    }

    private static boolean shareNoTopic(Collection<List<TopicPartition>> holdings) {
        Set<String> seen = new HashSet<>();
        return holdings.stream()
                .flatMap(held -> held.stream().map(TopicPartition::topic).distinct())
                .allMatch(seen::add);
    }

    /** Nothing for a member that is taken to read every topic. */
    Optional<List<String>> of(int member) {
        Cancellation.check();
        List<String> candidates = byApplication.getOrDefault(applications.get(member), topics);
        Set<String> held = heldByMember.getOrDefault(member, Set.of());
        List<String> read = onlyForHolders.isEmpty()
                ? candidates
                : candidates.stream()
                        .filter(topic -> held.contains(topic) || !onlyForHolders.contains(topic))
                        .toList();
        return Optional.of(read.isEmpty() ? candidates : read).filter(some -> some.size() < topics.size());
    }

    /** What is left of a client id without the parts in which replicas differ. */
    private static String application(ImportedMember consumer) {
        String name = consumer.clientId() != null
                ? consumer.clientId()
                : requireNonNullElse(MemberIds.prefix(consumer.id()), "");
        return BETWEEN_WORDS
                .splitAsStream(INSTANCE.matcher(name).replaceAll(""))
                .filter(word -> !SERIAL.matcher(word).matches())
                .map(word -> DIGITS.matcher(word).replaceAll(""))
                .collect(Collectors.joining());
    }

    /** The topics of each application, given those that it holds. Empty if nothing sets any apart from the rest. */
    private static Map<String, List<String>> separate(Map<String, Set<String>> held) {
        Map<String, List<String>> holders = new HashMap<>();
        held.forEach((application, topics) -> topics.forEach(topic ->
                holders.computeIfAbsent(topic, first -> new ArrayList<>()).add(application)));
        Map<String, List<String>> read = new HashMap<>();
        int components = 0;
        for (String first : held.keySet()) {
            if (read.containsKey(first)) {
                continue;
            }
            Set<String> component = new HashSet<>(Set.of(first));
            Set<String> topics = new TreeSet<>();
            for (Deque<String> next = new ArrayDeque<>(component); !next.isEmpty(); ) {
                for (String topic : requireNonNull(held.get(next.pop()))) {
                    if (topics.add(topic)) {
                        requireNonNull(holders.get(topic)).stream()
                                .filter(component::add)
                                .forEach(next::add);
                    }
                }
            }
            List<String> shared = List.copyOf(topics);
            component.forEach(application -> read.put(application, shared));
            components++;
        }
        return components > 1 ? read : Map.of();
    }
}
