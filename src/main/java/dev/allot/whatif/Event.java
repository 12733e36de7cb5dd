package dev.allot.whatif;

import static java.util.Objects.requireNonNullElse;

import dev.allot.contract.Counted;
import dev.allot.contract.CrossChecked;
import dev.allot.contract.GroupMember;
import dev.allot.contract.Inspection;
import dev.allot.contract.Name;
import dev.allot.contract.Records;
import dev.allot.contract.json.Bulk;
import dev.allot.limits.Limit;
import jakarta.validation.Valid;
import jakarta.validation.constraints.Max;
import jakarta.validation.constraints.Min;
import jakarta.validation.constraints.NotNull;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.annotation.JsonDeserialize;

/**
 * Something that happens to a group.
 *
 * @param type `join`, `leave`, `crash`, `restart`, `subscribe`, `unsubscribe`, `resize`, `together` or `deploy`.
 * @param member For `join`: the new member.
 * @param id For `leave`, `crash`, `restart`, `subscribe` and `unsubscribe`: the member, by the id that it first had.
 * @param downMs For `restart`: how long the member is away. For `deploy`: how long a new pod takes to join. 0 if absent.
 * @param topics For `subscribe`: the topics that the member reads from now on.
 * @param pattern For `subscribe`: an RE2 pattern for them, beside or in place of `topics`.
 * @param topic For `resize`: the topic.
 * @param partitions For `resize`: its new count, which cannot be lower.
 * @param events For `together`: what happens at the same moment. None may be a `together` or a `deploy`.
 * @param maxSurge For `deploy`: how many pods there may be beyond the group's own. If absent, 1, or 0 where
 *     `maxUnavailable` is above 0.
 * @param maxUnavailable For `deploy`: how many pods may be missing; 0 if absent.
 */
@Counted(Limit.EVENTS)
record Event(
        @NotNull String type,
        @Valid @Nullable GroupMember member,
        @Name @Nullable String id,
        @Min(0) @Max(LONGEST_MS) @Nullable Long downMs,

        @JsonDeserialize(using = Bulk.TopicNames.class) @Nullable
        List<String> topics,

        @Nullable String pattern,
        @Name @Nullable String topic,
        @Min(1) @Nullable Integer partitions,
        @Nullable List<@Valid Event> events,
        @Min(0) @Nullable Integer maxSurge,
        @Min(0) @Nullable Integer maxUnavailable)
        implements CrossChecked {
    /** A month. Times this long cannot overflow when they are summed over partitions. */
    static final long LONGEST_MS = 31L * 24 * 3600 * 1000;

    Event {
        type = type == null ? type : type.strip().toLowerCase(Locale.ROOT);
        // Generated clients send empty lists that their users never set.
        topics = topics == null || topics.isEmpty() ? null : topics;
        events = events == null || events.isEmpty() ? null : events;
    }

    EventType kind() {
        return EventType.named(type).orElseThrow();
    }

    long down() {
        return requireNonNullElse(downMs, 0L);
    }

    int unavailable() {
        return requireNonNullElse(maxUnavailable, 0);
    }

    int surge() {
        return requireNonNullElse(maxSurge, unavailable() == 0 ? 1 : 0);
    }

    /** Whether it makes sense for the group is for {@link EventPlanner} to say. */
    @Override
    public void check(Inspection inspection) {
        inspection.pattern(pattern);
        if (EventType.DEPLOY.label().equals(type) && surge() == 0 && unavailable() == 0) {
            inspection.fault(
                    "maxSurge", "No pod could ever be replaced. Raise 'maxSurge' or 'maxUnavailable' to 1 or more.");
        }
        if (type != null) {
            EventType.named(type)
                    .ifPresentOrElse(
                            known -> known.check(Records.fields(this).keySet(), inspection),
                            () -> inspection.fault("type", "Use one of: " + EventType.labels() + "."));
        }
    }
}
