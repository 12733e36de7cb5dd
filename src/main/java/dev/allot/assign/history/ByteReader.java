package dev.allot.assign.history;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.allot.core.group.Holdings;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.DoubleStream;
import org.jspecify.annotations.Nullable;

/** Reads what {@link ByteWriter} wrote. */
final class ByteReader {
    private final byte[] bytes;
    private int at;

    ByteReader(byte[] bytes) {
        this.bytes = bytes;
    }

    long number() {
        long value = 0;
        for (int shift = 0; ; shift += 7) {
            byte next = bytes[at++];
            value |= (next & 0x7FL) << shift;
            if (next >= 0) {
                return value;
            }
        }
    }

    int count() {
        return (int) number();
    }

    double decimal() {
        return Double.longBitsToDouble(Long.reverseBytes(number()));
    }

    double[] decimals(int count) {
        return DoubleStream.generate(this::decimal).limit(count).toArray();
    }

    byte[] bytes() {
        int length = count();
        at += length;
        return Arrays.copyOfRange(bytes, at - length, at);
    }

    /** Whether the next bytes are these. Nothing can be read after it. */
    boolean nextBytesAre(byte[] expected) {
        return count() == expected.length
                && Arrays.equals(bytes, at, at + expected.length, expected, 0, expected.length);
    }

    String text() {
        return new String(bytes(), UTF_8);
    }

    boolean flag() {
        return number() != 0;
    }

    <T> @Nullable T optional(Supplier<T> reader) {
        return flag() ? reader.get() : null;
    }

    <T extends @Nullable Object> List<T> list(Supplier<T> reader) {
        int size = count();
        List<T> values = new ArrayList<>(size);
        while (values.size() < size) {
            values.add(reader.get());
        }
        return values;
    }

    Holdings holdings() {
        Holdings.Builder holdings = new Holdings.Builder();
        list(this::text).forEach(holdings::topic);
        for (int holders = count(); holders > 0; holders--) {
            holdings.holder(text());
            for (int end = holdings.size() + count(); holdings.size() < end; ) {
                int topic = count();
                int number = 0;
                long step;
                do {
                    step = number();
                    number += (int) (step >> 1);
                    holdings.add(topic, number);
                } while ((step & 1) != 0);
            }
        }
        return holdings.build();
    }
}
