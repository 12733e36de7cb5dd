package dev.allot.whatif;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** The kinds of event, with the fields that each must and may have. */
enum EventType {
    JOIN("member", ""),
    LEAVE("id", ""),
    CRASH("id", ""),
    RESTART("id", "downMs"),
    SUBSCRIBE("id", "topics pattern"),
    UNSUBSCRIBE("id", ""),
    RESIZE("topic partitions", "");

    private final String required;
    private final String optional;

    EventType(String required, String optional) {
        this.required = required;
        this.optional = optional;
    }

    static Optional<EventType> named(String name) {
        return Arrays.stream(values())
                .filter(type -> type.label().equalsIgnoreCase(name.strip()))
                .findFirst();
    }

    String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    List<String> required() {
        return List.of(required.split(" "));
    }

    boolean allows(String field) {
        return List.of(("type " + required + " " + optional).split(" ")).contains(field);
    }
}
