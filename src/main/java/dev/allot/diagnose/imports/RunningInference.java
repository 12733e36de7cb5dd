package dev.allot.diagnose.imports;

import static java.util.Objects.requireNonNullElse;

import dev.allot.api.contract.Assignor;
import dev.allot.api.contract.Running;
import dev.allot.core.report.Warning;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What a group runs. The steps that users follow hang on it, so whatever is in doubt is left out. */
final class RunningInference {
    private static final String CLASSIC = "classic";
    private static final String CONSUMER = "consumer";

    /** By the client id that each has unless it is given one. Wrappers of librdkafka keep its default. */
    private static final Map<String, Pattern> CLIENTS = Map.of(
            "java", Pattern.compile("console-consumer"),
            "streams", Pattern.compile(".*-StreamThread-\\d+-consumer"),
            "librdkafka", Pattern.compile("rdkafka"),
            "sarama", Pattern.compile("sarama"),
            "franz-go", Pattern.compile("kgo"),
            "kafka-go", Pattern.compile(".* \\(github\\.com/segmentio/kafka-go\\)"),
            "kafkajs", Pattern.compile("kafkajs"),
            "kafka-python", Pattern.compile("kafka-python-\\d.*"),
            "aiokafka", Pattern.compile("aiokafka-\\d.*"),
            "connect", Pattern.compile("connector-consumer-.+-\\d+"));

    /** SmallRye adds the channel's name. Others number their consumers under the same words. */
    private static final Pattern SMALLRYE = Pattern.compile("kafka-consumer-\\p{L}.*");

    private static final Pattern NUMBER = Pattern.compile("\\d+");

    private final Set<String> assignors = new HashSet<>();
    private @Nullable String shownProtocol;
    private boolean mixed;

    void sawAssignor(@Nullable String name) {
        if (name != null && !name.isEmpty()) {
            assignors.add(name);
        }
    }

    void sawProtocol(boolean classic) {
        shownProtocol = classic ? CLASSIC : CONSUMER;
    }

    void sawReadersWithoutMembers() {
        shownProtocol = "assign";
    }

    /** The group is between the two protocols, and neither's settings suit all its members. */
    void sawMixedProtocols() {
        mixed = true;
    }

    Running running(@Nullable String groupId, List<ImportedMember> members, List<Warning> warnings) {
        String assignor = assignors.size() == 1 ? assignors.iterator().next() : null;
        String protocol = mixed ? null : shownProtocol != null ? shownProtocol : inferProtocol(assignor, members);
        String client =
                Objects.equals(assignor, "stream") ? "streams" : common(members, member -> client(groupId, member));
        List<String> inferred = new ArrayList<>();
        if (protocol != null && shownProtocol == null) {
            inferred.add("the protocol '%s'".formatted(protocol));
        }
        if (client != null) {
            inferred.add("the client '%s'".formatted(client));
        }
        if (!inferred.isEmpty()) {
            warnings.add(new Warning(
                    "inferred-running",
                    "The form of the ids, or the assignor, points to %s. Correct 'running' if that is wrong, since the recommended steps follow from it."
                            .formatted(String.join(" and ", inferred))));
        }
        return new Running(protocol, MemberIndex.fitOrNull(assignor), client, null);
    }

    private static @Nullable String inferProtocol(@Nullable String assignor, List<ImportedMember> members) {
        Set<String> signs = new HashSet<>();
        String byAssignor = Objects.equals(assignor, "stream")
                ? CLASSIC
                : Assignor.named(requireNonNullElse(assignor, ""))
                        .flatMap(Assignor::protocol)
                        .orElse(null);
        if (byAssignor != null && !members.isEmpty()) {
            signs.add(byAssignor);
        }
        if (members.stream().anyMatch(member -> MemberIds.prefix(member.id()) != null)) {
            signs.add(CLASSIC);
        }
        if (members.stream().anyMatch(member -> MemberIds.isOfKip848(member.id()))) {
            signs.add(CONSUMER);
        }
        return signs.size() == 1 ? signs.iterator().next() : null;
    }

    private static @Nullable String client(@Nullable String groupId, ImportedMember member) {
        String name = member.clientId() != null ? member.clientId() : MemberIds.prefix(member.id());
        if (name == null) {
            return null;
        }
        // Java's default is the group's id, then a count or the instance id. Anyone may be called consumer-1.
        String java = "consumer-" + groupId + "-";
        if (groupId != null && name.startsWith(java)) {
            String rest = name.substring(java.length());
            if (NUMBER.matcher(rest).matches() || rest.equals(member.instanceId())) {
                return "java";
            }
        }
        return CLIENTS.keySet().stream()
                .filter(client -> Objects.requireNonNull(CLIENTS.get(client))
                        .matcher(name)
                        .matches())
                .findFirst()
                .orElse(SMALLRYE.matcher(name).matches() ? "smallrye" : null);
    }

    /** What all the members have in common, if anything. */
    private static @Nullable String common(
            List<ImportedMember> members, Function<ImportedMember, @Nullable String> trait) {
        Set<@Nullable String> values = new HashSet<>();
        members.forEach(member -> values.add(trait.apply(member)));
        return values.size() == 1 ? values.iterator().next() : null;
    }
}
