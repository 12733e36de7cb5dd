package dev.allot.core;

/** Turns "the key of each item" into "the items of each key". Items ascend within a bucket. */
public final class Buckets {
    private Buckets() {}

    /** Items with a negative key go nowhere. */
    public static int[][] byKey(int keyCount, int[] keyOfItem) {
        int[] sizes = new int[keyCount];
        for (int key : keyOfItem) {
            if (key >= 0) {
                sizes[key]++;
            }
        }
        int[][] buckets = allocate(sizes);
        for (int item = keyOfItem.length - 1; item >= 0; item--) {
            int key = keyOfItem[item];
            if (key >= 0) {
                buckets[key][--sizes[key]] = item;
            }
        }
        return buckets;
    }

    /** For items that have several keys. */
    public static int[][] byKeys(int keyCount, int[][] keysOfItem) {
        int[] sizes = new int[keyCount];
        for (int[] keys : keysOfItem) {
            for (int key : keys) {
                sizes[key]++;
            }
        }
        int[][] buckets = allocate(sizes);
        for (int item = keysOfItem.length - 1; item >= 0; item--) {
            for (int key : keysOfItem[item]) {
                buckets[key][--sizes[key]] = item;
            }
        }
        return buckets;
    }

    private static int[][] allocate(int[] sizes) {
        int[][] buckets = new int[sizes.length][];
        for (int key = 0; key < sizes.length; key++) {
            buckets[key] = new int[sizes[key]];
        }
        return buckets;
    }
}
