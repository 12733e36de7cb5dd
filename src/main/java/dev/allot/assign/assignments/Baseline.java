package dev.allot.assign.assignments;

import static dev.allot.core.group.Group.NOBODY;

import dev.allot.api.contract.GroupMember;
import dev.allot.assign.history.Departed;
import dev.allot.assign.history.Past;
import dev.allot.core.IntList;
import dev.allot.core.group.Assignment;
import dev.allot.core.group.Claims;
import dev.allot.core.group.Group;
import dev.allot.core.group.Holdings;
import dev.allot.core.group.Ownership;
import dev.allot.core.group.Topics;
import dev.allot.core.report.Handover;
import dev.allot.core.report.Round;
import dev.allot.core.report.Warning;
import dev.allot.core.report.Warnings;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.IntFunction;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * The state that an assignment starts from: the request's {@code previous}, else history's latest, else nothing.
 *
 * <p>A <i>holder</i> is an id in such a state. A member <i>follows</i> a holder if it is the same consumer, perhaps
 * under a new id: see {@link Successors}.
 */
final class Baseline {
    private final @Nullable Holdings previous;
    private final @Nullable Past past;

    /** What the latest generation assigned. */
    private final Holdings recorded;

    private final Departed departed;
    private final Map<String, String> instanceIds = new HashMap<>();
    private final Successors ofRecorded;
    private final Successors ofDeparted;
    private final Group group;

    /** The holders of the latest generation, and of {@code previous}, that no member follows. */
    private final Set<String> goneFromRecorded = new HashSet<>();

    private final Set<String> goneFromPrevious = new HashSet<>();

    /** The members that follow a holder of the latest generation or, where there is none, of {@code previous}. */
    private final BitSet known = new BitSet();

    private final List<Warning> warnings = new ArrayList<>();

    Baseline(@Nullable Holdings previous, Group unowned, @Nullable Past past) {
        this.past = past;
        this.previous = previous;
        recorded = past == null ? Holdings.EMPTY : past.response().assignment();
        departed = past == null ? Departed.NONE : past.departed();
        for (GroupMember member :
                past == null ? List.<GroupMember>of() : past.request().group().members()) {
            if (member.instanceId() != null) {
                instanceIds.put(member.id(), member.instanceId());
            }
        }
        ofRecorded = new Successors(unowned, instanceIds);
        ofDeparted = new Successors(unowned, departed.instanceIds());

        // Each holder is looked up once, as its claims are judged.
        ToIntFunction<String> successor = id -> noteFollower(id, ofRecorded.of(id), goneFromRecorded, true);
        Claims claims = previous == null
                ? new Claims(unowned, recorded, successor)
                : new Claims(
                        unowned,
                        previous,
                        id -> noteFollower(id, claimant(unowned, id), goneFromPrevious, past == null));
        claims.remember(departed.holdings(), ofDeparted::of);
        if (previous != null) {
            // The recorded owners count as former owners, so a plan that was cut short goes on to the same end.
            claims.remember(recorded, successor);
            Warnings.unknownPartitions(unowned.topics(), previous).ifPresent(warnings::add);
            Warnings.conflictingClaims(unowned.topics(), claims).ifPresent(warnings::add);
        }
        group = unowned.with(claims.ownership());
    }

    private int noteFollower(String holder, int member, Set<String> gone, boolean makesKnown) {
        if (member == NOBODY) {
            gone.add(holder);
        } else if (makesKnown) {
            known.set(member);
        }
        return member;
    }

    /** The caller's ids mean today's members. History only explains those that are not in the group. */
    private int claimant(Group group, String id) {
        int member = group.indexOf(id);
        if (member == NOBODY) {
            member = ofRecorded.of(id);
        }
        return member == NOBODY ? ofDeparted.of(id) : member;
    }

    /** The group, with its owners and former owners. */
    Group group() {
        return group;
    }

    @Nullable
    Past past() {
        return past;
    }

    String source() {
        return previous != null ? "request" : past != null ? "history" : "none";
    }

    List<Warning> warnings() {
        return warnings;
    }

    List<Round> plan(Assignment assignment, Holdings target) {
        return previous != null
                ? Handover.fromKnownState(group, assignment, previous)
                : Handover.fromExpectedState(group, assignment, target, recorded, ofRecorded::of);
    }

    /** Names the owner of each partition whose owner has left. Of several claimants it is the first by id. */
    IntFunction<String> departedOwners() {
        Holdings held = previous != null ? previous : recorded;
        List<String> ids = held.holders().stream().sorted().toList();
        int[] first = new int[group.topics().partitionCount()];
        Arrays.fill(first, Integer.MAX_VALUE);
        held.forEachKnown(
                group.topics(),
                id -> Collections.binarySearch(ids, id),
                (holder, partition) -> first[partition] = Math.min(first[partition], holder));
        return partition -> ids.get(first[partition]);
    }

    /** Each partition that has an owner, under that owner's id. */
    Holdings owners() {
        IntFunction<String> departedOwner = departedOwners();
        Topics topics = group.topics();
        Map<String, IntList> byOwner = new TreeMap<>();
        for (int partition = 0; partition < topics.partitionCount(); partition++) {
            int owner = group.ownership().owner(partition);
            if (owner != NOBODY) {
                String id = owner == Ownership.DEPARTED
                        ? departedOwner.apply(partition)
                        : group.members().get(owner).id();
                byOwner.computeIfAbsent(id, first -> new IntList()).add(partition);
            }
        }
        Holdings.Builder owners = new Holdings.Builder();
        byOwner.forEach((id, partitions) -> {
            owners.holder(id);
            for (int partition : partitions.toArray()) {
                int topic = topics.topicOf(partition);
                owners.add(owners.topic(topics.get(topic).name()), partition - topics.first(topic));
            }
        });
        return owners.build();
    }

    /** Today's member for one of the latest generation. */
    int successor(String recordedId) {
        return ofRecorded.of(recordedId);
    }

    /**
     * The ids of the new members, in the group's order. They are judged against history where there is one, since that
     * lists idle members too and {@code previous} may not.
     */
    List<String> joined() {
        if (previous == null && past == null) {
            return List.of();
        }
        List<String> joined = new ArrayList<>();
        for (int member = known.nextClearBit(0);
                member < group.memberCount();
                member = known.nextClearBit(member + 1)) {
            joined.add(group.members().get(member).id());
        }
        return joined;
    }

    Set<String> left() {
        Set<String> left = new TreeSet<>(goneFromRecorded);
        left.addAll(goneFromPrevious);
        return left;
    }

    /**
     * The departed members to remember: those who leave now, and then those who left earlier and have not returned, as
     * far as there is room.
     *
     * @param unfinished whether moves are pending, so that a member which has returned may yet get back what it had
     */
    Departed departedAfter(int mostMembers, boolean unfinished) {
        Departures departures = new Departures(mostMembers, group.topics().partitionCount());

        if (previous != null && !goneFromPrevious.isEmpty()) {
            // Sorted, so that the order of the request's keys does not decide who is remembered.
            departures.add(
                    previous.only(goneFromPrevious).sorted(),
                    id -> true,
                    id -> instanceIds.getOrDefault(id, departed.instanceIds().get(id)));
        }
        departures.add(recorded, goneFromRecorded::contains, instanceIds::get);
        departures.add(
                departed.holdings(), id -> unfinished || ofDeparted.of(id) == NOBODY, departed.instanceIds()::get);
        return departures.build();
    }
}
