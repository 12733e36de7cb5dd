package dev.allot.assign.fleet;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Set;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The simulation of {@link SafetyTest} at full length. {@code -Dsteps=10000000 -DfirstSeed=1000000} tries others. */
@Tag("long")
class SafetyIT {
    @Test
    void noItemHasTwoOwnersAndNoTokenFalls() {
        assertThat(SafetyTest.faults(Set.of(), "", Integer.getInteger("steps", 1_000_000)))
                .isEmpty();
    }
}
