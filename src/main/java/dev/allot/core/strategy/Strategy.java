package dev.allot.core.strategy;

import dev.allot.core.group.Assignment;
import dev.allot.core.group.Group;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * A way to assign a group. One instance serves all requests at once, so it must hold no state. Work that may take long
 * should call {@link dev.allot.core.Cancellation#check()} now and then.
 */
public interface Strategy {
    /** What a strategy may take account of, beyond subscriptions and owners. */
    enum Input {
        RACKS,
        /** Partitions' weights and members' capacities. */
        WEIGHTS,
        OPTIONS
    }

    /** The name that callers pick it by. */
    String name();

    /** Gives each partition that has subscribers to one of them, and leaves the others unassigned. */
    Assignment assign(Group group);

    default String description() {
        return "";
    }

    default Protocol protocol() {
        return Protocol.EAGER;
    }

    /** Other names that pick it, such as the Kafka class that it stands for. */
    default List<String> aliases() {
        return List.of();
    }

    /** The class that runs it inside Kafka's consumers, if there is one. */
    default Optional<String> kafkaAssignor() {
        return Optional.empty();
    }

    /** False if it may choose other partitions than the Kafka classes among its aliases. */
    default boolean matchesKafka() {
        return true;
    }

    /** Racks and weights that it does not use earn a warning, and options a refusal. */
    default Set<Input> uses() {
        return Set.of();
    }
}
