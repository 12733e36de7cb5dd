package dev.allot.diagnose.whatif;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.allot.api.contract.GroupMember;
import dev.allot.api.contract.GroupTopic;
import dev.allot.api.limits.Limit;
import dev.allot.api.limits.Limits;
import dev.allot.api.refusal.Faults;
import dev.allot.assign.assignments.Resolver;
import dev.allot.core.Cancellation;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Judges whether each event makes sense for the group at its time, and turns it into phases. */
final class EventPlanner {
    record PlannedEvent(Event event, List<Phase> phases) {}

    /** Thrown before an event changes anything, so the later ones can still be checked. */
    private static final class InvalidEventException extends RuntimeException {
        final String field;

        InvalidEventException(String field, String detail) {
            super(detail);
            this.field = field;
        }
    }

    private final SimulatedGroup simulated;
    private final Resolver resolver;
    private final Limits limits;
    private final long sessionMs;
    private final Faults faults = new Faults();
    private long eventCount;

    // The members that an event of the present moment has already concerned. Each may have only one.
    private final Set<String> busyIds = new HashSet<>();
    private final Set<@Nullable String> busyInstanceIds = new HashSet<>();

    EventPlanner(SimulatedGroup simulated, Resolver resolver, Limits limits, long sessionMs) {
        this.simulated = simulated;
        this.resolver = resolver;
        this.limits = limits;
        this.sessionMs = sessionMs;
    }

    List<PlannedEvent> play(List<Event> events) {
        List<PlannedEvent> plannedEvents = new ArrayList<>();
        for (Event event : events) {
            plannedEvents.add(new PlannedEvent(event, phasesOf(event, "/events/" + plannedEvents.size())));
        }
        faults.refuseIfAny();
        return plannedEvents;
    }

    private List<Phase> phasesOf(Event event, String pointer) {
        count(1);
        if (event.kind() == EventType.DEPLOY) {
            count(simulated.byName().size());
            return new RollingDeploy(simulated, event).play(sessionMs);
        }
        SimultaneousChanges changes = new SimultaneousChanges(simulated, sessionMs);
        busyIds.clear();
        busyInstanceIds.clear();
        List<Event> parts = event.events();
        if (parts == null) {
            apply(event, pointer, changes);
        } else {
            count(parts.size());
            for (int index = 0; index < parts.size(); index++) {
                apply(parts.get(index), pointer + "/events/" + index, changes);
            }
        }
        simulated
                .unequalSet()
                .ifPresent(set -> faults.add(
                        pointer,
                        "This leaves the joined topics %s with unequal sizes. Resize them in one together event."
                                .formatted(set)));
        return changes.settle();
    }

    private void count(int events) {
        eventCount += events;
        Limit.EVENTS.check(limits, eventCount);
    }

    private void apply(Event event, String pointer, SimultaneousChanges changes) {
        Cancellation.check();
        String name = requireNonNullElse(event.id(), "");
        try {
            switch (event.kind()) {
                case JOIN -> join(requireNonNull(event.member()), changes);
                case LEAVE -> changes.leave(name, claimMember(name));
                case CRASH -> changes.crash(name, claimMember(name));
                case RESTART -> changes.restart(name, claimMember(name), event.down());
                case SUBSCRIBE, UNSUBSCRIBE -> subscribe(name, event, changes);
                case RESIZE -> resize(requireNonNull(event.topic()), requireNonNull(event.partitions()), changes);
                case TOGETHER, DEPLOY ->
                    throw new InvalidEventException(
                            "/type",
                            "A %s event cannot be part of another. List it on its own.".formatted(event.type()));
            }
        } catch (InvalidEventException fault) {
            faults.add(pointer + fault.field, requireNonNull(fault.getMessage()));
        }
    }

    private GroupMember claimMember(String name) {
        if (busyIds.contains(name)) {
            throw new InvalidEventException(
                    "/id",
                    "Something else happens to '%s' at this moment. Put the two events one after the other."
                            .formatted(name));
        }
        GroupMember member = simulated.byName().get(name);
        if (member == null) {
            throw new InvalidEventException(
                    "/id",
                    "The group has no member '%s' at this point. Name one that it has, by the id that it first had."
                            .formatted(name));
        }
        busyIds.addAll(List.of(name, member.id()));
        busyInstanceIds.add(member.instanceId());
        return member;
    }

    private void join(GroupMember joiner, SimultaneousChanges changes) {
        if (simulated.hasId(joiner.id()) || busyIds.contains(joiner.id()) || changes.awaits(joiner.id())) {
            throw new InvalidEventException(
                    "/member/id",
                    "The group has a member '%s' at this point. Give the new one its own id.".formatted(joiner.id()));
        }
        String instanceId = joiner.instanceId();
        if (instanceId != null && (simulated.hasInstanceId(instanceId) || busyInstanceIds.contains(instanceId))) {
            throw new InvalidEventException(
                    "/member/instanceId",
                    "Another member has this instance id at this point. Give the new one its own, or use a restart event.");
        }
        busyIds.add(joiner.id());
        simulated.add(joiner.id(), joiner);
        changes.rebalance();
    }

    private void subscribe(String name, Event event, SimultaneousChanges changes) {
        GroupMember before = claimMember(name);
        GroupMember after = before.reading(event.topics(), event.pattern());
        simulated.add(name, after);
        if (!resolver.subscription(after).equals(resolver.subscription(before))) {
            changes.rebalance();
        }
    }

    private void resize(String name, int partitions, SimultaneousChanges changes) {
        GroupTopic topic = simulated.topic(name);
        if (topic == null) {
            throw new InvalidEventException(
                    "/topic", "There is no topic '%s'. Name one of those under 'topics'.".formatted(name));
        }
        if (partitions < topic.partitions()) {
            throw new InvalidEventException(
                    "/partitions", "A topic cannot shrink. Use %d or more.".formatted(topic.partitions()));
        }
        if (partitions > topic.partitions()) {
            simulated.grow(topic, partitions);
            if (simulated.byName().values().stream().anyMatch(member -> resolver.reads(member, name))) {
                changes.rebalance();
            }
        }
    }
}
