package dev.allot.assign.fleet;

import dev.allot.api.contract.GroupMember;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A worker as of its last heartbeat.
 *
 * @param joined the position of its first heartbeat
 * @param position that of its last
 * @param dueAt when it was told to send the next
 * @param endsAt when its lease is surely over
 * @param hasLeft it is then kept only so that a late heartbeat does not bring it back
 */
record Worker(
        String id,
        Profile profile,
        long sequence,
        long joined,
        long position,
        long heardAt,
        long dueAt,
        long endsAt,
        boolean hasLeft) {

    /** What it says of itself. */
    record Profile(
            boolean draining,
            @Nullable String address,
            @Nullable String instanceId,
            @Nullable Double capacity,
            @Nullable Integer maxPartitions,
            @Nullable String host,
            @Nullable String pattern) {

        static Profile of(Heartbeat beat) {
            return new Profile(
                    Objects.equals(beat.draining(), true),
                    beat.address(),
                    beat.instanceId(),
                    beat.capacity(),
                    beat.maxPartitions(),
                    beat.host(),
                    beat.pattern());
        }
    }

    boolean hasLease(Stamp now) {
        return !hasLeft && now.at() < endsAt;
    }

    boolean isHeard(Stamp now) {
        return hasLease(now) && now.at() - heardAt < now.silence();
    }

    Worker left() {
        return new Worker(id, profile, sequence, joined, position, heardAt, dueAt, endsAt, true);
    }

    GroupMember asMember() {
        return new GroupMember(
                id,
                null,
                profile.pattern,
                null,
                profile.instanceId,
                null,
                null,
                null,
                profile.capacity,
                profile.host,
                null,
                profile.maxPartitions,
                null);
    }
}
