package dev.allot.core.weighted;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.core.Budget;
import dev.allot.core.engine.Engine;
import dev.allot.core.group.Group;
import dev.allot.core.group.Options;
import dev.allot.core.strategy.WeightedStrategy;
import dev.allot.testing.Units;
import dev.allot.testing.WeightedGroups;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class ReservationTest {
    private static final class Ledger implements Budget {
        final Map<Use, Long> byUse = new EnumMap<>(Use.class);
        final List<Long> totals = new ArrayList<>();

        @Override
        public void reserve(Use use, long bytes) {
            byUse.put(use, bytes);
            totals.add(byUse.values().stream().mapToLong(each -> each).sum());
        }

        @Override
        public <T> T inTime(Supplier<T> work) {
            return work.get();
        }
    }

    @Test
    void aSmallFlowNetworkDoesNotGiveBackWhatTheSearchHolds() {
        for (int seed = 0; seed < 32; seed++) {
            Ledger ledger = new Ledger();
            Group group = WeightedGroups.ruled(seed, 6, 4, 400).with(ledger).with(new Options(null, null, true));
            if (!new Units(group).hasUnreadSet()) {
                new Engine(group).assign(new WeightedStrategy());

                assertThat(ledger.totals.get(ledger.totals.size() - 1))
                        .as("seed %d", seed)
                        .isGreaterThan(20L * group.topics().partitionCount());
            }
        }
    }
}
