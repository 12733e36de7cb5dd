package dev.allot.diagnose.imports;

import dev.allot.traffic.load.SteeringNote;
import org.jspecify.annotations.Nullable;

/**
 * A member as its source shows it, with names of any length and form.
 *
 * @param instanceIdShown False if the instance id, or the lack of one, was only read from the id.
 */
public record ImportedMember(
        String id,
        @Nullable String host,
        @Nullable String clientId,
        @Nullable String instanceId,
        boolean instanceIdShown,
        @Nullable String rack) {

    public ImportedMember {
        host = host == null || address(host).isEmpty() ? null : address(host);
        clientId = clientId == null || clientId.isEmpty() ? null : clientId;
    }

    /** The member through which Allot steers a group reads nothing, and is not counted. */
    public static boolean isSteeringMember(@Nullable String clientId) {
        return SteeringNote.CLIENT_ID.equals(clientId);
    }

    /** Java prints an address after a slash, and after its name where it knows one. */
    static String address(String host) {
        return host.substring(host.lastIndexOf('/') + 1);
    }

    /** What tells it from the group's other members. */
    String key() {
        return MemberIds.isUnique(id) ? id : id + "\n" + host + "\n" + clientId;
    }

    /** With what another row of the same member adds. */
    ImportedMember with(ImportedMember other) {
        ImportedMember surer = instanceIdShown || (!other.instanceIdShown && clientId != null) ? this : other;
        return new ImportedMember(
                id,
                host != null ? host : other.host,
                clientId != null ? clientId : other.clientId,
                surer.instanceId,
                surer.instanceIdShown,
                rack != null ? rack : other.rack);
    }
}
