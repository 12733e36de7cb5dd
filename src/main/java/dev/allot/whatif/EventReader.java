package dev.allot.whatif;

import dev.allot.contract.GroupMember;
import dev.allot.requests.JsonInput;
import dev.allot.requests.MemberReader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads one event. Whether it makes sense for the group is for {@link Script} to say. */
final class EventReader {
    /** A month. Times this long cannot overflow when they are summed over partitions. */
    static final long LONGEST_MS = 31L * 24 * 3600 * 1000;

    private static final List<String> FIELDS =
            List.of("type", "member", "id", "downMs", "topics", "pattern", "topic", "partitions");

    private final JsonInput in;
    private final MemberReader members;
    private final List<String> given = new ArrayList<>();

    private @Nullable EventType type;
    private @Nullable GroupMember member;
    private @Nullable String id;
    private @Nullable Long downMs;
    private @Nullable List<String> topics;
    private @Nullable String pattern;
    private @Nullable String topic;
    private @Nullable Long partitions;

    EventReader(JsonInput in, MemberReader members) {
        this.in = in;
        this.members = members;
    }

    Optional<Event> read() {
        int faults = in.faults().count();
        in.fields(FIELDS, List.of("type"), this::readField);
        if (type == null || in.faults().count() > faults) {
            return Optional.empty();
        }
        if (topics != null && topics.isEmpty()) {
            // Generated clients send empty lists that their users never set.
            topics = null;
            given.remove("topics");
        }
        checkFields(type);
        return Optional.of(new Event(
                type.label(),
                member,
                id,
                downMs,
                topics,
                pattern,
                topic,
                partitions == null ? null : partitions.intValue()));
    }

    private void readField(String field) {
        given.add(field);
        switch (field) {
            case "type" ->
                type = Optional.ofNullable(in.text(EventReader::typeFault))
                        .flatMap(EventType::named)
                        .orElse(null);
            case "member" -> member = members.read().orElse(null);
            case "id" -> id = in.name();
            case "downMs" -> downMs = in.whole(0, LONGEST_MS);
            case "topics" -> topics = members.readTopics();
            case "pattern" -> pattern = members.readPattern();
            case "topic" -> topic = in.name();
            default -> partitions = in.whole(1, Integer.MAX_VALUE);
        }
    }

    private static Optional<String> typeFault(String name) {
        return EventType.named(name).isPresent()
                ? Optional.empty()
                : Optional.of("Use one of: "
                        + Arrays.stream(EventType.values())
                                .map(EventType::label)
                                .collect(Collectors.joining(", ")) + ".");
    }

    private void checkFields(EventType type) {
        type.required().stream()
                .filter(field -> !given.contains(field))
                .forEach(field -> fault(field, "Add '%s': a %s event needs it.".formatted(field, type.label())));
        given.stream()
                .filter(field -> !type.allows(field))
                .forEach(field -> fault(field, "Remove this: a %s event has no use for it.".formatted(type.label())));
        if (type == EventType.SUBSCRIBE && topics == null && pattern == null) {
            fault("topics", "Name at least one topic, or give a pattern. To read nothing, use an unsubscribe event.");
        }
    }

    private void fault(String field, String detail) {
        in.faults().add(in.pointer() + "/" + field, detail);
    }
}
