package dev.allot.history;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.allot.contract.AssignmentRequest;
import dev.allot.contract.GroupMember;
import dev.allot.contract.TopicLists;
import dev.allot.core.group.Member;
import dev.allot.core.group.Options;
import dev.allot.core.group.Topic;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.DoubleStream;
import org.jspecify.annotations.Nullable;

/**
 * A request's stored form. Whatever has no order is sorted and defaults are left out, so requests that mean the same
 * have the same bytes: that is how a retry is recognised. Each distinct list of topics or racks is stored once.
 */
final class RequestFormat {
    private RequestFormat() {}

    static byte[] write(AssignmentRequest request) {
        ByteWriter out = new ByteWriter();
        out.optional(request.strategy(), out::text);
        out.optional(request.expectedGeneration(), out::number);
        Options options = requireNonNullElse(request.options(), Options.NONE);
        out.optional(options.tolerance(), out::decimal);
        out.optional(options.maxMoves(), moves -> out.number(moves));
        writeTopics(
                out,
                request.topics().stream()
                        .sorted(Comparator.comparing(Topic::name))
                        .toList());
        writeMembers(
                out,
                request.members().stream()
                        .sorted(Comparator.comparing(GroupMember::id))
                        .toList());
        out.optional(request.previous(), previous -> out.holdings(previous.sorted()));
        return out.toArray();
    }

    static AssignmentRequest read(String groupId, byte[] bytes) {
        ByteReader in = new ByteReader(bytes);
        String strategy = in.optional(in::text);
        Long expectedGeneration = in.optional(in::number);
        Options options = new Options(in.optional(in::decimal), in.optional(in::count));
        return new AssignmentRequest(
                groupId,
                strategy,
                readTopics(in),
                readMembers(in),
                in.optional(in::holdings),
                null,
                expectedGeneration,
                options.equals(Options.NONE) ? null : options);
    }

    private static void writeTopics(ByteWriter out, List<Topic> topics) {
        Map<List<@Nullable String>, Integer> sortedLists = new LinkedHashMap<>();
        Map<List<@Nullable String>, Integer> indexOfList = new HashMap<>();
        for (Topic topic : topics) {
            for (List<@Nullable String> racks :
                    requireNonNullElse(topic.replicaRacks(), List.<List<@Nullable String>>of())) {
                indexOfList.computeIfAbsent(
                        racks,
                        given -> sortedLists.computeIfAbsent(
                                given.stream()
                                        .sorted(Comparator.nullsFirst(Comparator.<String>naturalOrder()))
                                        .toList(),
                                sorted -> sortedLists.size()));
            }
        }
        out.list(sortedLists.keySet(), racks -> out.list(racks, rack -> out.optional(rack, out::text)));
        out.list(topics, topic -> {
            out.text(topic.name());
            out.number(topic.partitions());
            out.optional(
                    topic.replicaRacks(),
                    lists -> out.list(lists, racks -> out.number(requireNonNull(indexOfList.get(racks)))));
            out.optional(topic.weights(), weights -> Arrays.stream(weights).forEach(out::decimal));
        });
    }

    private static List<Topic> readTopics(ByteReader in) {
        List<List<@Nullable String>> rackLists = in.list(() -> in.<@Nullable String>list(() -> in.optional(in::text)));
        return in.list(() -> {
            String name = in.text();
            int partitions = in.count();
            return new Topic(
                    name,
                    partitions,
                    in.optional(() -> in.list(() -> rackLists.get(in.count()))),
                    in.optional(() ->
                            DoubleStream.generate(in::decimal).limit(partitions).toArray()));
        });
    }

    private static void writeMembers(ByteWriter out, List<GroupMember> members) {
        TopicLists lists = new TopicLists();
        members.forEach(member -> lists.numberOf(member.topics()));
        Map<String, Integer> indexOfName = new LinkedHashMap<>();
        lists.distinct().forEach(list -> list.forEach(name -> indexOfName.putIfAbsent(name, indexOfName.size())));
        out.list(indexOfName.keySet(), out::text);
        out.list(lists.distinct(), list -> out.list(list, name -> out.number(requireNonNull(indexOfName.get(name)))));
        out.list(members, member -> {
            out.text(member.id());
            out.number(lists.numberOf(member.topics()));
            out.optional(member.pattern(), out::text);
            out.flag(Objects.equals(member.unsubscribed(), true));
            out.optional(member.instanceId(), out::text);
            out.optional(unless(Member.NO_GENERATION, member.generation()), out::number);
            out.optional(member.strategies(), strategies -> out.list(strategies, out::text));
            out.optional(member.rack(), out::text);
            out.optional(member.capacity(), out::decimal);
        });
    }

    private static List<GroupMember> readMembers(ByteReader in) {
        List<String> names = in.list(in::text);
        List<List<String>> lists = in.list(() -> in.list(() -> names.get(in.count())));
        return in.list(() -> {
            String id = in.text();
            int list = in.count();
            return new GroupMember(
                    id,
                    list == 0 ? null : lists.get(list - 1),
                    in.optional(in::text),
                    in.flag() ? true : null,
                    in.optional(in::text),
                    in.optional(in::number),
                    in.optional(() -> in.list(in::text)),
                    in.optional(in::text),
                    in.optional(in::decimal));
        });
    }

    private static <T> @Nullable T unless(T usual, @Nullable T value) {
        return usual.equals(value) ? null : value;
    }
}
