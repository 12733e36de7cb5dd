package dev.allot.core;

/** A count per index that can be reset in constant time, for counting members' partitions topic by topic. */
public final class Tally {
    /** By index: its count plus the {@code zero} that held when it was last raised. */
    private final int[] marks;

    private int zero;
    private int highestMark;

    public Tally(int size) {
        marks = new int[size];
    }

    public int get(int index) {
        return Math.max(0, marks[index] - zero);
    }

    /** Adds one and returns the new count. */
    public int raise(int index) {
        return raise(index, 1);
    }

    public int raise(int index, int amount) {
        int mark = Math.max(marks[index], zero) + amount;
        marks[index] = mark;
        if (mark > highestMark) {
            highestMark = mark;
        }
        return mark - zero;
    }

    public int max() {
        return highestMark - zero;
    }

    public void reset() {
        zero = highestMark;
    }
}
