package dev.allot.diagnose.whatif;

import static java.util.Objects.requireNonNullElse;

import dev.allot.api.contract.Counted;
import dev.allot.api.contract.CrossChecked;
import dev.allot.api.contract.GroupMember;
import dev.allot.api.contract.Inspection;
import dev.allot.api.contract.Name;
import dev.allot.api.contract.Records;
import dev.allot.api.contract.json.Bulk;
import dev.allot.api.limits.Limit;
import jakarta.validation.Valid;
import jakarta.validation.constraints.Max;
import jakarta.validation.constraints.Min;
import jakarta.validation.constraints.NotNull;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.annotation.JsonDeserialize;

/**
 * Something that happens to a group. An event that makes no sense at its time, such as one that names an unknown member
 * or shrinks a topic, is a 400 with its pointer. So is a field that its type has no use for.
 *
 * @param type What happens. A `join` or a `leave` causes one rebalance, but a static member sends no LeaveGroup, so its
 *     `leave` is the same as a `crash`. After a `crash` the member's partitions go unread for the session timeout, and
 *     then there is one rebalance. A `restart` causes no rebalance if the member is static and is back within the
 *     session timeout. Any other member leaves, and joins again after `downMs`. A dynamic one returns under a new id,
 *     such as `c1~1`, and with no past. A `subscribe` replaces a member's subscription and an `unsubscribe` makes it
 *     read nothing, and each causes one rebalance unless the member reads the same topics as before. A `resize` grows a
 *     topic, and causes one rebalance unless the size stays the same or nobody reads the topic. A `together` makes
 *     several events happen at the same moment. A `deploy` replaces every member as a Kubernetes Deployment does. A pod
 *     is the members that share a `host`, or one member without a host, and pods go in the order of their members' ids.
 *     The deploy stops `maxUnavailable` pods and starts `maxSurge` more than that. The new ones join after `downMs`,
 *     and once the group has settled, it stops and starts as many again.
 * @param member For `join`: the new member.
 * @param id For `leave`, `crash`, `restart`, `subscribe` and `unsubscribe`: the member, by the id that it first had.
 *     One that has come back as `c1~1` is still called `c1` here.
 * @param downMs For `restart`: how long the member is away. For `deploy`: how long a new pod takes to join. 0 if
 *     absent.
 * @param topics For `subscribe`: the topics that the member reads from now on.
 * @param pattern For `subscribe`: an RE2 pattern for them, beside or in place of `topics`.
 * @param topic For `resize`: the topic.
 * @param partitions For `resize`: its new count, which cannot be lower. New partitions have unknown racks and the
 *     topic's mean weight. Joined topics must be resized in one `together`.
 * @param events For `together`: what happens at the same moment, such as the loss of a host or a rack. None may be a
 *     `together` or a `deploy`, and at most one may concern each member. A rebalance needs an answer from every member.
 *     So one that begins while a member is silent stalls until that member is back or its session ends, and takes in
 *     whatever happens meanwhile. Eager members read nothing during the stall.
 * @param maxSurge For `deploy`: how many pods there may be beyond the group's own. If it is absent it is 1, or 0 where
 *     `maxUnavailable` is above 0. The two cannot both be 0. Without a surge, static members keep their instance ids.
 *     With one, old and new pods run side by side, so the new ones get new instance ids and hosts, and each old static
 *     member's partitions wait for the session timeout.
 * @param maxUnavailable For `deploy`: how many pods may be missing; 0 if absent. With no surge, 1 is like a
 *     StatefulSet, and the number of pods is like the Recreate strategy.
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
