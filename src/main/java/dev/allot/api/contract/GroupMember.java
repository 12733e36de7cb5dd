package dev.allot.api.contract;

import static java.util.Objects.requireNonNullElse;

import dev.allot.api.contract.json.Bulk;
import dev.allot.api.limits.Limit;
import dev.allot.core.group.Member;
import dev.allot.core.group.Subscription;
import jakarta.validation.constraints.DecimalMax;
import jakarta.validation.constraints.DecimalMin;
import jakarta.validation.constraints.Min;
import jakarta.validation.constraints.NotNull;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.annotation.JsonDeserialize;

/**
 * A consumer. It reads the topics that it names and those that match its pattern or, with neither, every topic.
 *
 * @param id Unique in the group.
 * @param topics The names of the topics that it reads. An empty list could mean every topic or none, so it needs a
 *     `pattern` or `unsubscribed` beside it.
 * @param pattern It reads the topics whose whole name matches this RE2 pattern. It cannot be empty, nor longer than
 *     `allot.limits.pattern-size` (2,000 by default) once its counted repeats are written out. A pattern that ignores
 *     case, with `(?i)`, cannot hold a hexadecimal escape in braces or characters from U+1C80 on.
 * @param unsubscribed True for a member that reads nothing. It then takes no `topics` or `pattern`.
 * @param instanceId Its `group.instance.id`, unique in the group. Static members sort first, and history follows them
 *     across a change of `id`.
 * @param generation How recent its entry in `previous` is; -1 if absent. The highest wins a contested partition.
 * @param strategies Its `partition.assignment.strategy` list, best first. Where the request names no `strategy`, the
 *     members vote as in Kafka: of the strategies that are on every list, each member votes for its first. The first
 *     member in sort order breaks a tie. A member without a list accepts all and does not vote. If no strategy is on
 *     every list, the answer is 400.
 * @param rack Its `client.rack`. An empty one means unknown.
 * @param capacity Its speed relative to the others; 1 if absent.
 * @param host The machine or pod that it shares with other members. A member without one counts as a host of its own.
 *     Unlike a rule, a host may be ignored by a strategy.
 * @param draining True makes it the last resort: it gets only what no other member can take. Use it for a pod that is
 *     about to stop, or a standby. The sticky strategies, `spread` and `weighted` keep this rule.
 * @param maxPartitions It never gets more partitions than this. Joined partitions count as one. The sticky strategies,
 *     `spread` and `weighted` keep this rule. If the caps leave too little room, the answer is a 400 that names the
 *     topics and the missing room, unless `options.allowUnassigned` is set.
 * @param clientId Its `client.id`. No strategy reads it.
 */
@Counted(Limit.MEMBERS)
public record GroupMember(
        @NotNull @Name String id,

        @JsonDeserialize(using = Bulk.TopicNames.class) @Nullable
        List<String> topics,

        @Nullable String pattern,
        @Nullable Boolean unsubscribed,
        @Name @Nullable String instanceId,
        @Min(-1) @Nullable Long generation,

        @JsonDeserialize(using = Bulk.StrategyNames.class) @Nullable
        List<String> strategies,

        @JsonDeserialize(using = Bulk.Rack.class) @Nullable String rack,
        @DecimalMin("1e-100") @DecimalMax("1e100") @Nullable Double capacity,
        @Name @Nullable String host,
        @Nullable Boolean draining,
        @Min(0) @Nullable Integer maxPartitions,
        @Name @Nullable String clientId)
        implements CrossChecked {

    /** A value that only spells out a default is dropped, so that a retry equals its original with or without it. */
    public GroupMember {
        unsubscribed = Objects.equals(unsubscribed, true) ? true : null;
        topics = topics != null && topics.isEmpty() && (pattern != null || unsubscribed != null) ? null : topics;
        draining = Objects.equals(draining, true) ? true : null;
        generation = Objects.equals(generation, Member.NO_GENERATION) ? null : generation;
    }

    /** One that reads every topic. */
    public static GroupMember of(String id, @Nullable String instanceId, @Nullable String rack) {
        return new GroupMember(id, null, null, null, instanceId, null, null, rack, null, null, null, null, null);
    }

    public GroupMember withId(String newId) {
        return new GroupMember(
                newId,
                topics,
                pattern,
                unsubscribed,
                instanceId,
                generation,
                strategies,
                rack,
                capacity,
                host,
                draining,
                maxPartitions,
                clientId);
    }

    /** With neither topics nor a pattern, it reads nothing. */
    public GroupMember reading(@Nullable List<String> newTopics, @Nullable String newPattern) {
        boolean nothing = newTopics == null && newPattern == null;
        return new GroupMember(
                id,
                newTopics,
                newPattern,
                nothing,
                instanceId,
                generation,
                strategies,
                rack,
                capacity,
                host,
                draining,
                maxPartitions,
                clientId);
    }

    /**
     * A shortcut past Bean Validation: true if this member's names are valid, and its other constrained fields equal
     * those of a member that is known to be valid.
     */
    public boolean isValidLike(GroupMember valid) {
        return id != null
                && isValid(id)
                && isValid(instanceId)
                && isValid(host)
                && isValid(clientId)
                && Objects.equals(topics, valid.topics)
                && Objects.equals(pattern, valid.pattern)
                && Objects.equals(unsubscribed, valid.unsubscribed)
                && Objects.equals(generation, valid.generation)
                && Objects.equals(strategies, valid.strategies)
                && Objects.equals(capacity, valid.capacity)
                && Objects.equals(maxPartitions, valid.maxPartitions);
    }

    private static boolean isValid(@Nullable String name) {
        return name == null || Names.fault(name).isEmpty();
    }

    public Member resolve(Subscription subscription) {
        return new Member(
                id,
                instanceId,
                subscription,
                requireNonNullElse(generation, Member.NO_GENERATION),
                rack,
                capacity,
                host,
                requireNonNullElse(maxPartitions, Member.NO_CAP),
                draining != null);
    }

    @Override
    public void check(Inspection inspection) {
        inspection.pattern(pattern);
        if (unsubscribed != null && (topics != null || pattern != null)) {
            inspection.fault(
                    "unsubscribed", "An unsubscribed member reads nothing. Remove this, or its topics and pattern.");
        } else if (topics != null && topics.isEmpty()) {
            inspection.fault(
                    "topics",
                    "An empty list could mean every topic or none. Leave 'topics' out for every topic, or set \"unsubscribed\": true for none.");
        }
    }
}
