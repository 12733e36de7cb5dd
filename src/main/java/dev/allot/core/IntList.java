package dev.allot.core;

import java.util.Arrays;

/** A growing list of unboxed ints. */
public final class IntList {
    private int[] values = new int[16];
    private int size;

    public void add(int value) {
        if (size == values.length) {
            values = Arrays.copyOf(values, size * 2);
        }
        values[size++] = value;
    }

    public int get(int index) {
        return values[index];
    }

    public void set(int index, int value) {
        values[index] = value;
    }

    public int removeLast() {
        return values[--size];
    }

    public int size() {
        return size;
    }

    public boolean isEmpty() {
        return size == 0;
    }

    public void clear() {
        size = 0;
    }

    /** Sorts the values from an index on, and drops the repeats among them. */
    public void sortDistinct(int from) {
        Arrays.sort(values, from, size);
        int kept = from;
        for (int i = from; i < size; i++) {
            if (i == from || values[i] != values[kept - 1]) {
                values[kept++] = values[i];
            }
        }
        size = kept;
    }

    public int[] toArray() {
        return Arrays.copyOf(values, size);
    }
}
