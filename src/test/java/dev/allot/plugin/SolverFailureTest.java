package dev.allot.plugin;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.testing.Logged;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SolverFailureTest {
    @Test
    void ownersKeepTheirPartitionsAndTheRestAreDealtOut() {
        ClassicGroup group = new ClassicGroup(FailingAssignor.class, TestClusters.of(Map.of("t", 4)));
        group.join("m0", "t", Map.of());
        group.rebalance();
        group.join("m1", "t", Map.of());
        group.join("m2", "t", Map.of());
        group.cluster = TestClusters.of(Map.of("t", 8));
        try (Logged logged = new Logged("dev.allot.plugin")) {
            assertThat(group.rebalance()).isZero();
            assertThat(logged.lines())
                    .anyMatch(line -> line.startsWith("ERROR") && line.contains("a fault in the solver"));
        }
        assertThat(group.counts()).containsExactly(4, 2, 2);
    }
}
