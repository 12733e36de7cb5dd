package dev.allot.plugin;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.core.group.Assignment;
import dev.allot.core.group.Group;
import dev.allot.core.strategy.StickyStrategy;
import dev.allot.core.strategy.Strategy;
import dev.allot.testing.Logged;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.Test;

class WarmUpTest {
    @Test
    void logsNothing() {
        try (Logged logged = new Logged("dev.allot.plugin")) {
            List.of(new StickyBrokerAssignor(), new SpreadBrokerAssignor(), new WeightedBrokerAssignor())
                    .forEach(WarmUp::rehearse);
            assertThat(logged.lines()).isEmpty();
        }
    }

    @Test
    void runsOnceOnADaemonThreadHoweverManyAssignorsAreMade() throws InterruptedException {
        Set<Thread> threads = ConcurrentHashMap.newKeySet();
        CompletableFuture<Thread> first = new CompletableFuture<>();
        Strategy watched = new Strategy() {
            @Override
            public String name() {
                return "watched";
            }

            @Override
            public Assignment assign(Group group) {
                threads.add(Thread.currentThread());
                first.complete(Thread.currentThread());
                return StickyStrategy.cooperative().assign(group);
            }
        };
        for (int made = 0; made < 3; made++) {
            var unused = new BrokerAssignor("watched", watched) {};
        }
        first.join().join();
        assertThat(threads).singleElement().matches(Thread::isDaemon);
    }
}
