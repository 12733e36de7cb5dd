package dev.allot.plugin;

import dev.allot.core.strategy.StickyStrategy;

/** For a consumer's {@code partition.assignment.strategy}: Allot's cooperative-sticky. */
public final class StickyConsumerAssignor extends ConsumerAssignor {
    public StickyConsumerAssignor() {
        super("allot-sticky", StickyStrategy.cooperative());
    }
}
