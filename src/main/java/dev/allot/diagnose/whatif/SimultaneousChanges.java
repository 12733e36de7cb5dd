package dev.allot.diagnose.whatif;

import dev.allot.api.contract.GroupMember;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;

/**
 * Changes that begin at the same instant, and the times at which the coordinator of a classic group acts on them.
 *
 * <p>A member that stops without a LeaveGroup is <i>silent</i> until it is back or its session ends. A rebalance needs
 * an answer from every member, so none finishes while one is silent, and all that happens meanwhile goes into the same
 * rebalance. After that, each time at which members arrive has a rebalance of its own.
 *
 * <p>Say that the session timeout is 45 s, and c1 crashes as c2 joins. The join begins a rebalance at once, which
 * stalls until c1's session ends. So there is one phase, with a wait of 45 s that is all stall.
 */
final class SimultaneousChanges {
    private static final long NEVER = Long.MAX_VALUE;

    private final SimulatedGroup simulated;
    private final long sessionMs;

    /** For each member that stops, by id: the time at which it is back. */
    private final Map<String, Long> backAt = new HashMap<>();

    private final NavigableMap<Long, Map<String, GroupMember>> arrivals = new TreeMap<>();
    private final Set<String> awaited = new HashSet<>();
    private long silenceEndsAt;
    private long rebalanceBeginsAt = NEVER;

    SimultaneousChanges(SimulatedGroup simulated, long sessionMs) {
        this.simulated = simulated;
        this.sessionMs = sessionMs;
    }

    /** Begins a rebalance at once, for a change that the caller has already made to the group. */
    void rebalance() {
        rebalanceBeginsAt = 0;
    }

    /** A static member sends no LeaveGroup (KIP-345), so its leaving looks like a crash. */
    void leave(String name, GroupMember member) {
        drop(name, member, member.instanceId() == null ? 0 : sessionMs);
    }

    void crash(String name, GroupMember member) {
        drop(name, member, sessionMs);
    }

    private void drop(String name, GroupMember member, long noticedAt) {
        simulated.remove(name, member);
        backAt.put(member.id(), NEVER);
        silenceEndsAt = Math.max(silenceEndsAt, noticedAt);
        rebalanceBeginsAt = Math.min(rebalanceBeginsAt, noticedAt);
    }

    void restart(String name, GroupMember member, long downMs) {
        boolean isStatic = member.instanceId() != null;
        if (isStatic && downMs < sessionMs) {
            backAt.put(member.id(), downMs);
            silenceEndsAt = Math.max(silenceEndsAt, downMs);
        } else {
            leave(name, member);
            arrive(name, isStatic ? member : member.withId(simulated.freshIds.after(name)), downMs);
        }
    }

    void arrive(String name, GroupMember member, long at) {
        awaited.add(member.id());
        arrivals.computeIfAbsent(at, first -> new LinkedHashMap<>()).put(name, member);
    }

    boolean awaits(String id) {
        return awaited.contains(id);
    }

    /** Lets the time pass until the group is stable. */
    List<Phase> settle() {
        arrivals.headMap(silenceEndsAt).forEach((at, members) -> {
            rebalanceBeginsAt = Math.min(rebalanceBeginsAt, at);
            members.forEach(simulated::add);
        });
        Map<String, Long> absentMs = new HashMap<>();
        // A member that returns during a rebalance gets nothing until the rebalance is over.
        backAt.forEach(
                (id, at) -> absentMs.put(id, at <= Math.min(rebalanceBeginsAt, silenceEndsAt) ? at : silenceEndsAt));

        List<Phase> phases = new ArrayList<>();
        phases.add(
                rebalanceBeginsAt == NEVER
                        ? new Phase(silenceEndsAt, 0, absentMs, null)
                        : new Phase(silenceEndsAt, silenceEndsAt - rebalanceBeginsAt, absentMs, simulated.describe()));
        long now = silenceEndsAt;
        for (var arrival : arrivals.tailMap(silenceEndsAt).entrySet()) {
            arrival.getValue().forEach(simulated::add);
            phases.add(new Phase(arrival.getKey() - now, 0, Map.of(), simulated.describe()));
            now = arrival.getKey();
        }
        return phases;
    }
}
