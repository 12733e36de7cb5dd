package dev.allot.plugin;

import dev.allot.core.strategy.SpreadStrategy;

/** For a consumer's {@code partition.assignment.strategy}: Allot's spread. */
public final class SpreadConsumerAssignor extends ConsumerAssignor {
    public SpreadConsumerAssignor() {
        super("allot-spread", new SpreadStrategy());
    }
}
