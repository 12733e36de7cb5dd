package dev.allot.diagnose.whatif;

import dev.allot.api.contract.Inspection;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The kinds of event, with the fields that each must and may have. */
enum EventType {
    JOIN("member", ""),
    LEAVE("id", ""),
    CRASH("id", ""),
    RESTART("id", "downMs"),
    SUBSCRIBE("id", "topics pattern"),
    UNSUBSCRIBE("id", ""),
    RESIZE("topic partitions", ""),
    TOGETHER("events", ""),
    DEPLOY("", "maxSurge maxUnavailable downMs");

    private final String required;
    private final String optional;

    EventType(String required, String optional) {
        this.required = required;
        this.optional = optional;
    }

    static Optional<EventType> named(String name) {
        return Arrays.stream(values()).filter(type -> type.label().equals(name)).findFirst();
    }

    String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    static String labels() {
        return Arrays.stream(values()).map(EventType::label).collect(Collectors.joining(", "));
    }

    void check(Set<String> given, Inspection inspection) {
        List<String> allowed = List.of(("type " + required + " " + optional).split(" "));
        Stream.of(required.split(" "))
                .filter(field -> !field.isEmpty() && !given.contains(field))
                .forEach(field -> inspection.fault(field, "Add '%s': a %s event needs it.".formatted(field, label())));
        given.stream()
                .filter(field -> !allowed.contains(field))
                .forEach(field ->
                        inspection.fault(field, "Remove this: a %s event has no use for it.".formatted(label())));
        if (this == SUBSCRIBE && !given.contains("topics") && !given.contains("pattern")) {
            inspection.fault(
                    "topics", "Name at least one topic, or give a pattern. To read nothing, use an unsubscribe event.");
        }
    }
}
