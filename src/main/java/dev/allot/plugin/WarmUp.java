package dev.allot.plugin;

import dev.allot.core.strategy.Strategy;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.coordinator.group.api.assignor.MemberAssignment;

/**
 * Loads and compiles a broker's assignor in the background, so that the coordinator's thread need not wait for that.
 */
final class WarmUp {
    private static final int ROUNDS = 10;

    /**
     * The names already warmed up. Kafka's {@code GroupCoordinatorConfig} makes new assignors each time it is built.
     */
    private static final Set<String> BEGUN = ConcurrentHashMap.newKeySet();

    private WarmUp() {}

    static void once(String name, Strategy strategy) {
        if (BEGUN.add(name)) {
            // It has an assignor of its own, since the caller's is not yet constructed.
            Thread thread = new Thread(() -> rehearse(new BrokerAssignor(name, strategy) {}), name + "-warm-up");
            thread.setDaemon(true);
            thread.start();
        }
    }

    /** Each kind of group comes up in the first round, because loading its classes is most of the wait. */
    static void rehearse(BrokerAssignor assignor) {
        Map<String, MemberAssignment> target = Map.of();
        for (int step = 0; step < ROUNDS * WarmUpGroup.KINDS; step++) {
            WarmUpGroup group = new WarmUpGroup(step, target);
            BrokerAssignor.BrokerAnswer answer = assignor.answer(group, group);
            var unused = answer.outcome().get();
            target = answer.target().members();
        }
    }
}
