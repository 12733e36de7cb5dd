package dev.allot.assign.fleet;

/**
 * An item's reported load, smoothed over about two leases.
 *
 * @param variance of single reports
 * @param millis how long its present owner has reported it
 */
record Load(double mean, double variance, long millis) {
    static Load of(double reported) {
        return new Load(reported, 0, 0);
    }

    Load with(double reported, long elapsed, Stamp stamp) {
        double share = elapsed / (double) (millis + elapsed);
        double deviation = reported - mean;
        return new Load(
                mean + share * deviation,
                (1 - share) * (variance + share * deviation * deviation),
                Math.min(2 * stamp.lease(), millis + elapsed));
    }

    /** The new owner may be faster or slower, so its first report replaces this. */
    Load handedOver() {
        return of(mean);
    }

    /** How far chance alone moves the mean, squared. */
    double squaredError(Stamp stamp) {
        return variance * stamp.interval() / (stamp.interval() + 1.5 * millis);
    }
}
