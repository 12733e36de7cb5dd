package dev.allot.diagnose.advice;

import static dev.allot.core.group.Group.NOBODY;
import static java.util.Objects.requireNonNullElse;

import dev.allot.core.group.Topics;
import dev.allot.diagnose.evidence.Evidence;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Gathers a group's findings. Their values fill the gaps of the cause's message, in order. */
final class Findings {
    private final Situation situation;
    private final Map<Cause, List<Finding>> found = new EnumMap<>(Cause.class);

    /** Those that are left unreported, because mending them would bring a worse one back. */
    final List<Trouble> tradeOffs = new ArrayList<>();

    Findings(Situation situation) {
        this.situation = situation;
    }

    void add(Cause cause, IntStream members, IntStream partitions, Object... values) {
        Topics topics = situation.group.topics();
        List<String> ids = members.filter(member -> member != NOBODY)
                .sorted()
                .distinct()
                .mapToObj(situation::id)
                .toList();
        Map<String, List<Integer>> byTopic = new TreeMap<>();
        partitions.sorted().forEachOrdered(partition -> {
            int topic = topics.topicOf(partition);
            byTopic.computeIfAbsent(topics.get(topic).name(), name -> new ArrayList<>())
                    .add(partition - topics.first(topic));
        });
        Words.Sentence sentence = situation.words.sentence("found." + Words.code(cause), values);
        found.computeIfAbsent(cause, first -> new ArrayList<>())
                .add(new Finding(
                        cause.trouble.code(),
                        Words.code(cause.severity),
                        sentence.text(),
                        sentence.figures(),
                        ids.isEmpty() ? null : ids,
                        byTopic.isEmpty() ? null : byTopic));
    }

    /** With their owners. */
    void addOfPartitions(Cause cause, int[] partitions, Object... values) {
        add(cause, Arrays.stream(partitions).map(situation.held::memberOf), Arrays.stream(partitions), values);
    }

    /** The message names the one with the most lag, then what waits in it, then how many more there are. */
    void addOfWaiting(Cause cause, int[] partitions) {
        Arrays.stream(partitions)
                .boxed()
                .max(Comparator.comparingDouble(situation.evidence::lag))
                .ifPresent(worst -> addOfPartitions(
                        cause,
                        partitions,
                        situation.name(worst),
                        situation.evidence.recordsOf(worst),
                        partitions.length - 1));
    }

    /** With those of their partitions that are busier than the mean of the given ones. */
    void addOfBusyMembers(Cause cause, IntStream members, int[] among, Object... values) {
        Evidence evidence = situation.evidence;
        BitSet busy = members.collect(BitSet::new, BitSet::set, BitSet::or);
        double mean = evidence.recordsOf(among).arrived() / among.length;
        add(
                cause,
                busy.stream(),
                Arrays.stream(among)
                        .filter(partition -> situation.held.memberOf(partition) != NOBODY
                                && busy.get(situation.held.memberOf(partition))
                                && evidence.arrived(partition) > Situation.MARKED * mean),
                values);
    }

    /** Adds nothing if there are none. The sentence names the first and counts the others. */
    void addIfAny(Cause cause, int[] partitions) {
        if (partitions.length > 0) {
            addOfPartitions(cause, partitions, situation.name(partitions[0]), partitions.length - 1);
        }
    }

    void addOfMembers(Cause cause, IntStream members, Object... values) {
        add(cause, members, IntStream.empty(), values);
    }

    boolean has(Trouble trouble) {
        return troubles().contains(trouble);
    }

    boolean names(Trouble trouble, String member) {
        return list().stream()
                .anyMatch(finding -> finding.code().equals(trouble.code())
                        && requireNonNullElse(finding.members(), List.of()).contains(member));
    }

    /** Worst first. A topic that the group left long ago calls for nothing, and so is not among them. */
    List<Cause> causes() {
        return found.keySet().stream()
                .filter(cause -> cause != Cause.LEFT_TOPIC)
                .toList();
    }

    List<Trouble> troubles() {
        return causes().stream().map(cause -> cause.trouble).distinct().toList();
    }

    List<Finding> list() {
        return found.values().stream().flatMap(List::stream).toList();
    }
}
