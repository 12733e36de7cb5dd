package dev.allot.traffic.load;

import static java.util.Objects.requireNonNullElse;

import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.kafka.common.Uuid;
import org.jspecify.annotations.Nullable;

/**
 * What the service tells the broker's assignor. Under KIP-848 a member has no user data, so the note travels as the
 * {@code client.rack} of a steering member, which reads nothing. It has the moves to make now, and what has been learnt
 * about the group, for the rebalances that follow.
 *
 * @param madeAt when it was made. Of two new notes in one group, the later counts.
 * @param members the sum of the {@link #key keys} of the members that the moves are meant for
 * @param costs by partition: a record's cost as a multiple of the usual one, where that is not 1
 * @param speeds by a member's key: its speed as a multiple of the usual one, where that is not 1
 */
public record SteeringNote(
        long madeAt, long members, List<NotedMove> moves, Map<PartitionId, Float> costs, Map<Long, Float> speeds) {

    /** The steering member's client id, by which imports know it. */
    public static final String CLIENT_ID = "allot-steering";

    public static final int MOST_MOVES = 200;

    /** With these, a note stays within the 32,767 bytes of a string in Kafka's protocol. */
    private static final int MOST_COSTS = 500;

    private static final int MOST_SPEEDS = 300;

    private static final String PREFIX = "allot-steering:";

    /** The rack of a steering member that has nothing to say. */
    public static final String BLANK = PREFIX;

    private static final Duration SPEEDS_LAST = Duration.ofDays(1);
    private static final byte FORMAT = 1;
    private static final float MOST_FACTOR = 1000;

    public record PartitionId(Uuid topic, int number) {}

    public record NotedMove(PartitionId partition, long from, long to) {}

    /** A static member keeps its key when it restarts with a new member id (KIP-345). */
    public static long key(String memberId, @Nullable String instanceId) {
        return UUID.nameUUIDFromBytes(requireNonNullElse(instanceId, memberId).getBytes(StandardCharsets.UTF_8))
                .getMostSignificantBits();
    }

    public static boolean isOne(String rack) {
        return rack.startsWith(PREFIX);
    }

    /** The note as it counts after so many milliseconds. A slow member may since have got a better machine. */
    public SteeringNote after(long millis) {
        return millis < SPEEDS_LAST.toMillis() ? this : new SteeringNote(madeAt, members, moves, costs, Map.of());
    }

    /** Of too many costs or speeds, those nearest to 1 are left out. */
    public String asRack() {
        ByteBuffer out = ByteBuffer.allocate(24_000).put(FORMAT).putLong(madeAt).putLong(members);
        out.putShort((short) moves.size());
        moves.forEach(move -> put(out, move.partition).putLong(move.from).putLong(move.to));
        furthestFromOne(costs, MOST_COSTS, out)
                .forEach(cost -> put(out, cost.getKey()).putFloat(cost.getValue()));
        furthestFromOne(speeds, MOST_SPEEDS, out)
                .forEach(speed -> out.putLong(speed.getKey()).putFloat(speed.getValue()));
        return PREFIX + Base64.getEncoder().encodeToString(Arrays.copyOf(out.array(), out.position()));
    }

    private static ByteBuffer put(ByteBuffer out, PartitionId partition) {
        return out.putLong(partition.topic.getMostSignificantBits())
                .putLong(partition.topic.getLeastSignificantBits())
                .putInt(partition.number);
    }

    /** Picks the factors to send, and writes their count. */
    private static <K> List<Map.Entry<K, Float>> furthestFromOne(Map<K, Float> factors, int most, ByteBuffer out) {
        out.putShort((short) Math.min(most, factors.size()));
        return factors.entrySet().stream()
                .map(entry ->
                        Map.entry(entry.getKey(), Math.max(1 / MOST_FACTOR, Math.min(MOST_FACTOR, entry.getValue()))))
                .sorted(Comparator.comparingDouble(entry -> -Math.abs(Math.log(entry.getValue()))))
                .limit(most)
                .toList();
    }

    /** Nothing if it is malformed, or in a format that this release does not know. */
    public static Optional<SteeringNote> read(String rack) {
        try {
            ByteBuffer in = ByteBuffer.wrap(Base64.getDecoder().decode(rack.substring(PREFIX.length())));
            if (in.get() != FORMAT) {
                return Optional.empty();
            }
            SteeringNote note =
                    new SteeringNote(in.getLong(), in.getLong(), new ArrayList<>(), new HashMap<>(), new HashMap<>());
            for (int left = in.getShort(); left > 0; left--) {
                note.moves.add(new NotedMove(partition(in), in.getLong(), in.getLong()));
            }
            for (int left = in.getShort(); left > 0; left--) {
                note.costs.put(partition(in), in.getFloat());
            }
            for (int left = in.getShort(); left > 0; left--) {
                note.speeds.put(in.getLong(), in.getFloat());
            }
            boolean isSound = !in.hasRemaining()
                    && Stream.concat(note.costs.values().stream(), note.speeds.values().stream())
                            .allMatch(factor -> factor >= 1 / MOST_FACTOR && factor <= MOST_FACTOR);
            return Optional.of(note).filter(read -> isSound);
        } catch (IllegalArgumentException | BufferUnderflowException malformed) {
            return Optional.empty();
        }
    }

    private static PartitionId partition(ByteBuffer in) {
        return new PartitionId(new Uuid(in.getLong(), in.getLong()), in.getInt());
    }
}
