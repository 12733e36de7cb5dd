package dev.allot.plugin.assess;

import java.time.Duration;

/**
 * How long a batch may take, in seconds. After a cooperative consumer has sent its JoinGroup, {@code poll} can still
 * return records (KIP-429). Kafka's {@code AbstractCoordinator} then sends no heartbeat until a later {@code poll} has
 * handled the response (see KAFKA-10134). So a batch that outlasts the session gets the member expelled. A shorter one
 * still holds up each of a handover's two rounds.
 */
public record BatchLimits(Duration session) {
    public double unsafe() {
        return share(2 / 3.0);
    }

    public double slow() {
        return share(1 / 5.0);
    }

    /** The sentences that say how to shorten batches whose records take so long each. */
    public String advice(double secondsPerRecord) {
        long records = (long) (slow() / 2 / secondsPerRecord);
        return records < 1
                ? "Set max.poll.records=1 and session.timeout.ms=%d."
                        .formatted((long) Math.ceil(10 * secondsPerRecord) * 1000)
                : "Set max.poll.records=%d. If a small batch takes as long as a large one, raise session.timeout.ms instead."
                        .formatted(records);
    }

    private double share(double share) {
        return share * session.toMillis() / 1e3;
    }
}
