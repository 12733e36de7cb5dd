package dev.allot.diagnose.whatif;

import dev.allot.api.contract.GroupMember;
import dev.allot.api.contract.Records;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Replaces every pod as a Kubernetes Deployment does. It stops {@code maxUnavailable} old pods and starts
 * {@code maxSurge} more than that. Whenever the new ones have joined, it stops and starts as many again.
 *
 * <p>With pods A, B and C, a surge of 1 and none unavailable, there are four waves: start A's replacement; stop A and
 * start B's; stop B and start C's; stop C.
 */
final class RollingDeploy {
    /** The members that share a host, or one member that has none. Each is under the id that it first had. */
    private record Pod(@Nullable String host, Map<String, GroupMember> members) {}

    private final SimulatedGroup simulated;
    private final Event deploy;
    private final List<Pod> pods = new ArrayList<>();

    RollingDeploy(SimulatedGroup simulated, Event deploy) {
        this.simulated = simulated;
        this.deploy = deploy;
        Map<String, Pod> byHost = new HashMap<>();
        simulated.byName().forEach((name, member) -> {
            Pod pod = member.host() == null ? newPod(null) : byHost.computeIfAbsent(member.host(), this::newPod);
            pod.members.put(name, member);
        });
    }

    private Pod newPod(@Nullable String host) {
        Pod pod = new Pod(host, new LinkedHashMap<>());
        pods.add(pod);
        return pod;
    }

    List<Phase> play(long sessionMs) {
        List<Phase> phases = new ArrayList<>();
        long wave = (long) deploy.surge() + deploy.unavailable();
        // The stops run behind the starts by the surge.
        for (long started = 0; started - deploy.surge() < pods.size(); started += wave) {
            SimultaneousChanges changes = new SimultaneousChanges(simulated, sessionMs);
            for (Pod pod : pods(started - deploy.surge(), wave)) {
                pod.members.forEach(
                        deploy.surge() == 0
                                ? (name, member) -> changes.restart(name, member, deploy.down())
                                : changes::leave);
            }
            if (deploy.surge() > 0) {
                pods(started, wave).forEach(pod -> startBeside(pod, changes));
            }
            phases.addAll(changes.settle());
        }
        return phases;
    }

    private List<Pod> pods(long from, long count) {
        return pods.subList((int) Math.min(Math.max(0, from), pods.size()), (int) Math.min(from + count, pods.size()));
    }

    /** Pods that may run side by side share no host, and no instance id. */
    private void startBeside(Pod old, SimultaneousChanges changes) {
        String host = old.host == null ? null : simulated.freshHosts.after(old.host);
        old.members.forEach((name, member) -> {
            GroupMember fresh = Records.with(member.withId(simulated.freshIds.after(name)), "host", host);
            if (member.instanceId() != null) {
                fresh = Records.with(fresh, "instanceId", simulated.freshInstanceIds.after(member.instanceId()));
            }
            changes.arrive(name, fresh, deploy.down());
        });
    }
}
