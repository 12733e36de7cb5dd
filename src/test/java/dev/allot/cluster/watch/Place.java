package dev.allot.cluster.watch;

/** Where a {@link ModelGroup} is in one partition. */
final class Place {
    ModelLog log;

    double position;
    long fetchedTo;
    long committed;

    boolean isSubscribed = true;
    int pausedUntil;

    /** For a sink that closes each partition's files at times of its own. */
    double nextFile;

    /** The position that is on its way to the coordinator, and when it gets there. */
    long checkpoint = -1;

    int checkpointAt;

    Place(ModelLog log) {
        this.log = log;
    }

    void moveTo(long offset) {
        position = (double) offset;
        fetchedTo = offset;
        checkpoint = -1;
    }
}
