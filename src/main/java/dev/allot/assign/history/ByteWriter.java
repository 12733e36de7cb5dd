package dev.allot.assign.history;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.allot.core.group.Holdings;
import java.util.Arrays;
import java.util.Collection;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Writes the stored format's values. {@link ByteReader} reads them. */
final class ByteWriter {
    private static final int LONGEST_NUMBER = 10;
    private static final int USUAL_ENTRY = 4;

    private byte[] bytes = new byte[512];
    private int size;

    /** Seven bits a byte, lowest first. The top bit says that more follow. */
    void number(long value) {
        makeRoom(LONGEST_NUMBER);
        size = put(bytes, size, value);
    }

    /** Returns the place after it. */
    private static int put(byte[] bytes, int at, long value) {
        while ((value & ~0x7FL) != 0) {
            bytes[at++] = (byte) (value | 0x80);
            value >>>= 7;
        }
        bytes[at] = (byte) value;
        return at + 1;
    }

    /** A round number's bits end in zeros. With the bytes reversed those lead, and so take no room. */
    void decimal(double value) {
        number(Long.reverseBytes(Double.doubleToLongBits(value)));
    }

    void bytes(byte[] value) {
        number(value.length);
        makeRoom(value.length);
        System.arraycopy(value, 0, bytes, size, value.length);
        size += value.length;
    }

    void text(String value) {
        bytes(value.getBytes(UTF_8));
    }

    <T> void optional(@Nullable T value, Consumer<T> writer) {
        number(value == null ? 0 : 1);
        if (value != null) {
            writer.accept(value);
        }
    }

    <T> void list(Collection<T> values, Consumer<T> writer) {
        number(values.size());
        values.forEach(writer);
    }

    /**
     * Writes the topic names, and then each holder with its partitions, topic by topic. Each partition number is
     * written as its gap from the one before, so 10, 11 and 15 become 10, 1 and 4.
     */
    void holdings(Holdings holdings) {
        makeRoom(USUAL_ENTRY * holdings.size());
        list(holdings.topicNames(), this::text);
        number(holdings.holders().size());
        for (int holder = 0; holder < holdings.holders().size(); holder++) {
            text(holdings.holders().get(holder));
            entries(holdings, holdings.first(holder), holdings.end(holder));
        }
    }

    private void entries(Holdings holdings, int first, int end) {
        number(end - first);
        makeRoom(LONGEST_NUMBER * (end - first));
        byte[] out = bytes;
        int at = size;
        boolean goesOn = false;
        for (int entry = first; entry < end; entry++) {
            long gap = (long) holdings.number(entry) - (goesOn ? holdings.number(entry - 1) : 0);
            if (!goesOn) {
                at = put(out, at, holdings.topic(entry));
            }
            // The lowest bit says that another number of the topic follows.
            goesOn = entry + 1 < end && holdings.topic(entry + 1) == holdings.topic(entry);
            at = put(out, at, gap << 1 | (goesOn ? 1 : 0));
        }
        size = at;
    }

    byte[] toArray() {
        return Arrays.copyOf(bytes, size);
    }

    void makeRoom(int more) {
        if (size + more > bytes.length) {
            bytes = Arrays.copyOf(bytes, Math.max(size + more + 64, bytes.length + bytes.length / 2));
        }
    }
}
