package dev.allot.plugin;

import dev.allot.core.group.Group;
import dev.allot.core.strategy.Strategy;
import java.util.Set;

/** An assignor whose solver works for one member, and fails for more. */
public final class FailingAssignor extends ConsumerAssignor {
    public FailingAssignor() {
        super("failing", new Strategy() {
            @Override
            public String name() {
                return "failing";
            }

            @Override
            public Set<Input> uses() {
                return Set.of();
            }

            @Override
            public dev.allot.core.group.Assignment assign(Group group) {
                if (group.memberCount() > 1) {
                    throw new IllegalStateException("a fault in the solver");
                }
                return new KeepOwners().assign(group);
            }
        });
    }
}
