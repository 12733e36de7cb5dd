package dev.allot.diagnose.evidence;

/**
 * The records of some partitions: those that arrived and were committed in the sample, and those that wait at its end.
 */
public record RecordCounts(double arrived, double consumed, double lag) {
    public double growth() {
        return arrived - consumed;
    }

    /** How many more samples it takes until a shrinking lag is gone. */
    public double samplesToEnd() {
        return lag / -growth();
    }

    /** The lag at the first reading. */
    public double lagBefore() {
        return lag - growth();
    }
}
