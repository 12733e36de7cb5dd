package dev.allot.plugin;

import dev.allot.core.strategy.StickyStrategy;

/** For a broker's {@code group.consumer.assignors}: Allot's cooperative-sticky. */
public final class StickyBrokerAssignor extends BrokerAssignor {
    public StickyBrokerAssignor() {
        super("allot-sticky", StickyStrategy.cooperative());
    }
}
