package dev.allot.requests;

import dev.allot.contract.GroupMember;
import dev.allot.contract.Names;
import dev.allot.core.group.Member;
import dev.allot.limits.Limit;
import dev.allot.strategies.Catalog;
import dev.allot.strategies.Choice;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads members, and the parts of them that other bodies have too. */
public final class MemberReader {
    private static final List<String> FIELDS = List.of(
            "id", "topics", "pattern", "unsubscribed", "instanceId", "generation", "strategies", "rack", "capacity");
    private static final List<String> REQUIRED = List.of("id");

    private final JsonInput in;
    private final Catalog catalog;
    private final NameLists racks;
    private final NameLists subscriptions;

    private final Map<String, Optional<String>> faultOfPattern = new HashMap<>();

    MemberReader(JsonInput in, Catalog catalog, NameLists racks) {
        this.in = in;
        this.catalog = catalog;
        this.racks = racks;
        subscriptions = NameLists.ofTopics(in);
    }

    List<GroupMember> readAll() {
        List<GroupMember> members = new ArrayList<>();
        Set<String> ids = new HashSet<>();
        Set<String> instanceIds = new HashSet<>();
        if (in.isList()) {
            while (in.nextItem()) {
                Limit.MEMBERS.check(in.limits(), members.size() + 1L);
                read().ifPresent(member -> {
                    members.add(member);
                    checkUnique("id", member.id(), ids);
                    checkUnique("instanceId", member.instanceId(), instanceIds);
                });
            }
        }
        return members;
    }

    private void checkUnique(String field, @Nullable String value, Set<String> taken) {
        if (value != null && !taken.add(value)) {
            in.faults()
                    .add(
                            in.pointer() + "/" + field,
                            "Another member has the %s '%s'. Give each its own.".formatted(field, value));
        }
    }

    public Optional<GroupMember> read() {
        return new Fields().read();
    }

    public @Nullable List<String> readTopics() {
        return subscriptions.read();
    }

    public @Nullable String readPattern() {
        return in.text(pattern -> faultOfPattern.computeIfAbsent(
                pattern, first -> Patterns.fault(pattern, in.limits().patternSize())));
    }

    @Nullable
    String readStrategy() {
        return in.text(name -> Names.fault(name)
                .or(() -> catalog.find(name).isPresent() ? Optional.empty() : Optional.of(catalog.unknown(name))));
    }

    /** Null for an empty list. A name that picks the same as an earlier one adds nothing, and is dropped. */
    @Nullable
    List<String> readStrategies() {
        Map<Choice, String> names = new LinkedHashMap<>();
        if (in.isList()) {
            while (in.nextItem()) {
                String name = readStrategy();
                if (name != null) {
                    names.putIfAbsent(catalog.get(name), name);
                }
            }
        }
        return names.isEmpty() ? null : List.copyOf(names.values());
    }

    private final class Fields {
        private @Nullable String id;
        private @Nullable List<String> topics;
        private @Nullable String pattern;
        private boolean unsubscribed;
        private @Nullable String instanceId;
        private @Nullable Long generation;
        private @Nullable List<String> strategies;
        private @Nullable String rack;
        private @Nullable Double capacity;

        Optional<GroupMember> read() {
            in.fields(FIELDS, REQUIRED, field -> {
                switch (field) {
                    case "id" -> id = in.name();
                    case "topics" -> topics = readTopics();
                    case "pattern" -> pattern = readPattern();
                    case "unsubscribed" -> unsubscribed = Objects.equals(in.flag(), true);
                    case "instanceId" -> instanceId = in.name();
                    case "generation" -> generation = in.whole(Member.NO_GENERATION, Long.MAX_VALUE);
                    case "strategies" -> strategies = readStrategies();
                    case "rack" -> rack = racks.readName();
                    default -> capacity = in.number(1e-100, 1e100, "above 0, from 1e-100 to 1e100");
                }
            });
            boolean named = topics != null && !topics.isEmpty();
            if (unsubscribed && (named || pattern != null)) {
                in.faults()
                        .add(
                                in.pointer() + "/unsubscribed",
                                "An unsubscribed member reads nothing. Remove this, or its topics and pattern.");
            } else if (!unsubscribed && topics != null && !named && pattern == null) {
                in.faults()
                        .add(
                                in.pointer() + "/topics",
                                "An empty list could mean every topic or none. Leave 'topics' out for every topic, or set \"unsubscribed\": true for none.");
            }
            return Optional.ofNullable(id)
                    .map(given -> new GroupMember(
                            given,
                            named ? topics : null,
                            pattern,
                            unsubscribed ? true : null,
                            instanceId,
                            generation,
                            strategies,
                            rack,
                            capacity));
        }
    }
}
