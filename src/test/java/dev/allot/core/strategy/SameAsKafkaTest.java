package dev.allot.core.strategy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.core.group.Assignment;
import dev.allot.core.group.Group;
import dev.allot.testing.KafkaClientInput;
import dev.allot.testing.RandomGroups;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.RangeAssignor;
import org.apache.kafka.clients.consumer.RoundRobinAssignor;
import org.apache.kafka.clients.consumer.internals.AbstractPartitionAssignor;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SameAsKafkaTest {
    private static final int GROUPS = 3000;

    @ParameterizedTest(name = "racks: {0}")
    @ValueSource(booleans = {false, true})
    void range(boolean racks) {
        compare(new RangeStrategy(), RangeAssignor::new, racks);
    }

    @Test
    void roundRobin() {
        compare(new RoundRobinStrategy(), RoundRobinAssignor::new, false);
    }

    private static void compare(Strategy ours, Supplier<AbstractPartitionAssignor> kafkas, boolean racks) {
        for (int seed = 0; seed < GROUPS; seed++) {
            Group group = new RandomGroups(seed).withRacks(racks).fresh();
            assertThat(members(group, ours.assign(group)))
                    .as("seed %d", seed)
                    .isEqualTo(members(group, new KafkaClientInput(group).assign(kafkas.get())));
        }
    }

    static int[] members(Group group, Assignment assignment) {
        return IntStream.range(0, group.topics().partitionCount())
                .map(assignment::memberOf)
                .toArray();
    }
}
