package dev.allot.assign.hosted;

import dev.allot.api.limits.Limits;
import dev.allot.api.refusal.Reason;
import dev.allot.core.Budget;
import dev.allot.core.group.Assignment;
import dev.allot.core.group.Group;
import dev.allot.core.strategy.Protocol;
import dev.allot.core.strategy.Strategy;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.ConsumerPartitionAssignor;

/**
 * Somebody else's assignor as a strategy. Such code may never return and cannot be stopped, so it runs on a thread of
 * its own, which the request can walk away from. Once its few threads are all stuck, it only answers "busy".
 */
public final class HostedStrategy implements Strategy {
    // Kafka's interface has an object for each of these.
    private static final int BYTES_PER_PARTITION = 400;
    private static final int BYTES_PER_SUBSCRIPTION_ENTRY = 64;

    private final String name;
    private final Protocol protocol;
    private final Class<?> type;
    private final Semaphore threads;
    private final Duration admissionWait;
    private final Supplier<Consumers> consumers;

    HostedStrategy(String name, Supplier<ConsumerPartitionAssignor> maker, Limits limits) {
        this.name = name;
        ConsumerPartitionAssignor sample = maker.get();
        protocol = sample.supportedProtocols().contains(ConsumerPartitionAssignor.RebalanceProtocol.COOPERATIVE)
                ? Protocol.COOPERATIVE
                : Protocol.EAGER;
        type = sample.getClass();
        threads = new Semaphore(limits.assignorThreads());
        admissionWait = limits.admissionWait();
        consumers = () -> new Consumers(maker);
    }

    private HostedStrategy(HostedStrategy shared, Consumers kept) {
        name = shared.name;
        protocol = shared.protocol;
        type = shared.type;
        threads = shared.threads;
        admissionWait = shared.admissionWait;
        consumers = () -> kept;
    }

    /** Its members' instances live on from each rebalance to the next. */
    @Override
    public Strategy forOneGroup() {
        return new HostedStrategy(this, consumers.get());
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public String description() {
        return "A Kafka assignor that the operator loaded.";
    }

    @Override
    public Protocol protocol() {
        return protocol;
    }

    @Override
    public Set<Input> uses() {
        return Set.of(Input.RACKS);
    }

    @Override
    public Assignment assign(Group group) {
        long entries = group.members().stream()
                .mapToLong(member -> member.subscription().topics().length)
                .sum();
        group.budget()
                .reserve(
                        Budget.Use.SOLVER,
                        (long) BYTES_PER_PARTITION * group.topics().partitionCount()
                                + BYTES_PER_SUBSCRIPTION_ENTRY * entries);

        FutureTask<Assignment> task =
                new FutureTask<>(() -> new ClassicRebalance(group, consumers.get(), protocol).settle());
        return group.budget().waitFor(() -> run(task));
    }

    private Assignment run(FutureTask<Assignment> task) {
        try {
            start(task);
            return task.get();
        } catch (InterruptedException e) {
            task.cancel(true);
            Thread.currentThread().interrupt();
            throw new CancellationException();
        } catch (ExecutionException e) {
            throw new IllegalStateException(e.getCause());
        }
    }

    private void start(Runnable task) throws InterruptedException {
        if (!threads.tryAcquire(admissionWait.toNanos(), TimeUnit.NANOSECONDS)) {
            throw Reason.BUSY.refusal(
                    "All threads of the %s strategy are taken, perhaps by calls that never return (allot.limits.assignor-threads)."
                            .formatted(name));
        }
        Thread thread = new Thread(
                () -> {
                    try {
                        task.run();
                    } finally {
                        threads.release();
                    }
                },
                "allot-assignor-" + name);
        thread.setContextClassLoader(type.getClassLoader());
        thread.setDaemon(true);
        thread.start();
    }
}
