package dev.allot.plugin;

import dev.allot.core.strategy.SpreadStrategy;

/** For a broker's {@code group.consumer.assignors}: Allot's spread. */
public final class SpreadBrokerAssignor extends BrokerAssignor {
    public SpreadBrokerAssignor() {
        super("allot-spread", new SpreadStrategy());
    }
}
