package dev.allot.plugin;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.allot.plugin.assess.Ask;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * What a consumer tells the leader. The coordinator stores all members' bytes in one record of
 * {@code __consumer_offsets} (Kafka's {@code GroupMetadataValue}), so the format is compact:
 *
 * <pre>
 * only with remembered partitions, as in version 1:
 *     short 1, int generation, int topics, each: UTF name, int partitions, each: int number
 * byte flags, the highest set; varint generation + 1; int host
 * as the flags say: float capacity; varint costs, each: char 1024 × log2(nanoseconds), or 0 if unknown;
 *     byte reason for asking, varint seconds of steady traffic
 * </pre>
 *
 * A reader of version 1 stops after its own part, and takes bytes that begin with the flags for a negative version,
 * which it ignores. Later versions may only add to the end, so that any leader can read any member.
 *
 * @param generation that of its last assignment
 * @param remembered its last assignment, if it must give that up before it rejoins
 * @param host a hash of its host's name, or {@link #NO_HOST}
 * @param ask why it asked for this rebalance, if it did
 * @param costs seconds a record, or NaN, for the partitions of its last assignment in {@link #ORDER}; or empty
 */
record UserData(
        int generation,
        List<TopicPartition> remembered,
        int host,
        double capacity,
        @Nullable Ask ask,
        double[] costs) {
    static final int NO_HOST = 0;
    private static final double[] NO_COSTS = {};
    static final UserData NONE = new UserData(-1, List.of(), NO_HOST, 1, null, NO_COSTS);
    static final Comparator<TopicPartition> ORDER =
            Comparator.comparing(TopicPartition::topic).thenComparingInt(TopicPartition::partition);

    private static final int FLAGS = 0x80;
    private static final int HAS_CAPACITY = 1;
    private static final int HAS_COSTS = 2;
    private static final int ASKED = 4;
    private static final int HAS_REASON = 8;
    private static final double STEP = Math.log(2) / 1024;

    /** By their codes, so new ones go last. */
    private static final List<Ask.AskReason> REASONS =
            List.of(Ask.AskReason.FALLING_BEHIND, Ask.AskReason.NEXT_STEP, Ask.AskReason.OPERATOR);

    ByteBuffer encode() {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (DataOutputStream out = new DataOutputStream(bytes)) {
            if (!remembered.isEmpty()) {
                writeVersion1(out);
            }
            out.write(FLAGS
                    | (capacity != 1 ? HAS_CAPACITY : 0)
                    | (costs.length > 0 ? HAS_COSTS : 0)
                    | (ask != null ? ASKED | HAS_REASON : 0));
            writeVarint(out, generation + 1);
            out.writeInt(host);
            if (capacity != 1) {
                out.writeFloat((float) capacity);
            }
            if (costs.length > 0) {
                writeVarint(out, costs.length);
                for (double cost : costs) {
                    out.writeChar(cost >= 1e-9 ? (int) Math.round(Math.log(cost * 1e9) / STEP) : 0);
                }
            }
            if (ask != null) {
                out.write(REASONS.indexOf(ask.reason()));
                writeVarint(out, (int) ask.steadyFor().toSeconds());
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return ByteBuffer.wrap(bytes.toByteArray());
    }

    private void writeVersion1(DataOutputStream out) throws IOException {
        Map<String, List<TopicPartition>> byTopic = remembered.stream()
                .collect(Collectors.groupingBy(TopicPartition::topic, TreeMap::new, Collectors.toList()));
        out.writeShort(1);
        out.writeInt(generation);
        out.writeInt(byTopic.size());
        for (Map.Entry<String, List<TopicPartition>> topic : byTopic.entrySet()) {
            out.writeUTF(topic.getKey());
            out.writeInt(topic.getValue().size());
            for (TopicPartition partition : topic.getValue()) {
                out.writeInt(partition.partition());
            }
        }
    }

    /** One member's unreadable data must not fail the whole group, so it counts as none. */
    static UserData decode(@Nullable ByteBuffer userData) {
        if (userData == null || !userData.hasRemaining()) {
            return NONE;
        }
        try {
            return read(userData.slice());
        } catch (BufferUnderflowException e) {
            return NONE;
        }
    }

    private static UserData read(ByteBuffer in) {
        List<TopicPartition> remembered = new ArrayList<>();
        if ((in.get(0) & FLAGS) == 0) {
            in.getShort();
            int generation = in.getInt();
            for (int topics = in.getInt(); topics > 0; topics--) {
                byte[] name = new byte[in.getChar()];
                in.get(name);
                String topic = new String(name, UTF_8);
                for (int count = in.getInt(); count > 0; count--) {
                    remembered.add(new TopicPartition(topic, in.getInt()));
                }
            }
            if (!in.hasRemaining()) {
                return new UserData(generation, remembered, NO_HOST, 1, null, NO_COSTS);
            }
        }
        int flags = in.get();
        int generation = readVarint(in) - 1;
        int host = in.getInt();
        double capacity = (flags & HAS_CAPACITY) == 0 ? 1 : in.getFloat();
        int count = (flags & HAS_COSTS) == 0 ? 0 : readVarint(in);
        if (count < 0 || count > in.remaining() || !(capacity > 1e-4 && capacity < 1e4)) {
            return NONE;
        }
        double[] costs = new double[count];
        for (int i = 0; i < count; i++) {
            int steps = in.getChar();
            costs[i] = steps == 0 ? Double.NaN : Math.exp(steps * STEP) / 1e9;
        }
        return new UserData(generation, remembered, host, capacity, readAsk(flags, in), costs);
    }

    /** A member that gives no reason, or one that is not known here, is taken to be falling behind. */
    private static @Nullable Ask readAsk(int flags, ByteBuffer in) {
        if ((flags & HAS_REASON) == 0) {
            return (flags & ASKED) == 0 ? null : Ask.because(Ask.AskReason.FALLING_BEHIND);
        }
        int code = Byte.toUnsignedInt(in.get());
        return new Ask(
                code < REASONS.size() ? REASONS.get(code) : Ask.AskReason.FALLING_BEHIND,
                Duration.ofSeconds(readVarint(in)));
    }

    private static void writeVarint(DataOutputStream out, int value) throws IOException {
        int rest = value;
        for (; rest >>> 7 != 0; rest >>>= 7) {
            out.write(rest | 0x80);
        }
        out.write(rest);
    }

    private static int readVarint(ByteBuffer in) {
        int value = 0;
        for (int shift = 0; ; shift += 7) {
            byte next = in.get();
            value |= (next & 0x7f) << shift;
            if (next >= 0) {
                return value;
            }
        }
    }
}
