package dev.allot.plugin;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.apache.kafka.common.Uuid;
import org.junit.jupiter.api.Test;

class PatchedAssignmentTest {
    /** The broker compares targets with equals, and writes what it iterates. */
    @Test
    void behavesAsAChangedCopyAndLeavesTheOldMapAlone() {
        Random random = new Random(1);
        Map<Uuid, Set<Integer>> old =
                Map.of(new Uuid(0, 0), Set.of(0), new Uuid(0, 1), Set.of(0, 1), new Uuid(0, 9), Set.of(5));
        Map<Uuid, Set<Integer>> copy = new HashMap<>();
        old.forEach((topic, numbers) -> copy.put(topic, new HashSet<>(numbers)));
        PatchedAssignment patched = new PatchedAssignment(old);
        for (int step = 0; step < 200; step++) {
            Uuid topic = new Uuid(0, random.nextInt(3));
            int number = random.nextInt(2);
            if (copy.computeIfAbsent(topic, key -> new HashSet<>()).add(number)) {
                patched.give(topic, number);
            } else {
                copy.get(topic).remove(number);
                copy.values().removeIf(Set::isEmpty);
                patched.take(topic, number);
            }
            assertThat(patched.equals(copy) && copy.equals(patched)).isTrue();
            assertThat(patched.containsKey(topic)).isEqualTo(copy.containsKey(topic));
        }
    }
}
