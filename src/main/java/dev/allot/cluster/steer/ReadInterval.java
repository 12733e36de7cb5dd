package dev.allot.cluster.steer;

/**
 * What one member read over some time. If it had a backlog throughout, that took all of its time, and otherwise no
 * more.
 *
 * @param member its id
 * @param partitions indexes into the group's partitions
 * @param rates for each of those, the records a second that it read
 * @param error the standard deviation of the time, as a share of it
 */
record ReadInterval(String member, int[] partitions, double[] rates, boolean wasBusy, double error) {

    ReadInterval withErrorTimes(double factor) {
        return new ReadInterval(member, partitions, rates, wasBusy, error * factor);
    }
}
