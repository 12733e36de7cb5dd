package dev.allot.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import dev.allot.core.strategy.StickyStrategy;
import dev.allot.plugin.StickyBrokerAssignor;
import dev.allot.plugin.StickyConsumerAssignor;
import dev.allot.testing.KafkaBrokerInput;
import dev.allot.testing.KafkaClientInput;
import java.io.BufferedReader;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.CooperativeStickyAssignor;
import org.apache.kafka.coordinator.group.api.assignor.PartitionAssignor;
import org.apache.kafka.coordinator.group.assignor.UniformAssignor;
import org.slf4j.LoggerFactory;

/** Our assignors beside Kafka's, through the interfaces that Kafka calls, after churn. Each shape has its own process. */
final class PluginReport {
    private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();
    private static final double LIMIT_MILLIS = 10_000;
    private static final double MILLIS_EACH = 2000;

    private PluginReport() {}

    static void run() throws IOException, InterruptedException {
        Table.head(
                "after churn",
                "`StickyConsumerAssignor`, ms",
                "`CooperativeStickyAssignor`, ms",
                "times ours",
                "`StickyBrokerAssignor`, ms",
                "`uniform`, ms",
                "times ours",
                "`uniform` from our state, ms",
                "times ours");
        DoubleSummaryStatistics firstCalls = new DoubleSummaryStatistics();
        double fromOwn = 0;
        double fromOurs = 0;
        for (Shape shape : EnumSet.range(Shape.EVERYDAY, Shape.RANDOM_100K)) {
            List<String> command = new ArrayList<>(Benchmarks.command(PluginReport.class, shape));
            command.addAll(2, List.of("-Xms4g", "-Xmx4g", "-XX:+UseSerialGC", "-XX:+AlwaysPreTouch"));
            Process process = new ProcessBuilder(command)
                    .redirectError(ProcessBuilder.Redirect.INHERIT)
                    .start();
            BufferedReader output = process.inputReader(UTF_8);
            firstCalls.accept(Double.parseDouble(output.readLine()));
            double[] millis = output.lines().mapToDouble(Double::parseDouble).toArray();
            assertThat(process.waitFor()).isZero();
            String over = millis[4] < LIMIT_MILLIS ? "" : "over ";
            Table.row(
                    shape.label,
                    millis[3],
                    over + Table.figure(millis[4]),
                    over + Table.figure(millis[4] / millis[3]),
                    millis[0],
                    millis[1],
                    millis[1] / millis[0],
                    millis[2],
                    millis[2] / millis[0]);
            fromOwn += shape == Shape.EVERYDAY ? 0 : Math.log(millis[1] / millis[0]) / 7;
            fromOurs += shape == Shape.EVERYDAY ? 0 : Math.log(millis[2] / millis[0]) / 7;
        }
        System.out.printf(
                "%nLead over uniform on the seven large shapes, as a geometric mean: %s, and %s from our state.%n",
                Table.figure(Math.exp(fromOwn)), Table.figure(Math.exp(fromOurs)));
        System.out.printf(
                "A broker's first call after the warm-up: %s to %s ms.%n",
                Table.figure(firstCalls.getMin()), Table.figure(firstCalls.getMax()));
    }

    public static void main(String[] args) throws InterruptedException {
        // Ours pay for their log line.
        Logger logger = (Logger) LoggerFactory.getLogger("dev.allot.plugin");
        logger.setLevel(Level.INFO);
        logger.setAdditive(false);
        Shape shape = Shape.valueOf(args[0]);
        firstCall();
        inBrokers(shape);
        inConsumers(shape);
    }

    /** Prints the CPU time of the process's first call, on the everyday shape, once the warm-up is over. */
    private static void firstCall() throws InterruptedException {
        KafkaBrokerInput input = settledBy(new UniformAssignor(), Shape.EVERYDAY);
        PartitionAssignor ours = new StickyBrokerAssignor();
        for (Thread thread : Thread.getAllStackTraces().keySet()) {
            if (thread.getName().endsWith("warm-up")) {
                thread.join();
            }
        }
        System.out.println(cpuMillis(() -> input.run(ours)));
    }

    private static void inBrokers(Shape shape) {
        PartitionAssignor ours = new StickyBrokerAssignor();
        PartitionAssignor uniform = new UniformAssignor();
        KafkaBrokerInput ourState = settledBy(ours, shape);
        KafkaBrokerInput itsState = settledBy(uniform, shape);
        takeTurns(List.of(() -> ourState.run(ours), () -> itsState.run(uniform), () -> ourState.run(uniform)));
    }

    private static KafkaBrokerInput settledBy(PartitionAssignor assignor, Shape shape) {
        return new KafkaBrokerInput(shape.afterChurn(before -> new KafkaBrokerInput(before).assign(assignor)));
    }

    /** Both start from our state, since Kafka's could not settle most of these groups. */
    private static void inConsumers(Shape shape) throws InterruptedException {
        KafkaClientInput input = new KafkaClientInput(shape.afterChurn(StickyStrategy.cooperative()::assign));
        Supplier<?> ours = input.asLeader(() -> {
            StickyConsumerAssignor assignor = new StickyConsumerAssignor();
            assignor.configure(Map.of("partition.assignment.strategy", StickyConsumerAssignor.class.getName()));
            return assignor;
        });
        Supplier<?> kafkas = input.asLeader(CooperativeStickyAssignor::new);
        if (returnsInTime(kafkas)) {
            takeTurns(List.of(ours, kafkas));
        } else {
            takeTurns(List.of(ours));
            System.out.println(LIMIT_MILLIS);
        }
    }

    /** If not, its thread runs on until the process ends: it ignores interrupts. */
    private static boolean returnsInTime(Supplier<?> call) throws InterruptedException {
        Thread thread = new Thread(() -> requireNonNull(call.get()));
        thread.setDaemon(true);
        thread.start();
        while (thread.isAlive() && THREADS.getThreadCpuTime(thread.getId()) < LIMIT_MILLIS * 1e6) {
            thread.join(100);
        }
        return !thread.isAlive();
    }

    /** Prints each one's best CPU time for a call. Whichever has had the least time goes next. */
    private static void takeTurns(List<Supplier<?>> calls) {
        System.gc();
        double[] spent = new double[calls.size()];
        double[] best = new double[calls.size()];
        Arrays.fill(best, Double.POSITIVE_INFINITY);
        for (int next = 0; spent[next] < MILLIS_EACH; ) {
            double millis = cpuMillis(calls.get(next));
            best[next] = Math.min(best[next], millis);
            // A slow one still gets five calls.
            spent[next] += Math.min(millis, MILLIS_EACH / 5);
            for (int other = 0; other < spent.length; other++) {
                next = spent[other] < spent[next] ? other : next;
            }
        }
        Arrays.stream(best).forEach(System.out::println);
    }

    private static double cpuMillis(Supplier<?> call) {
        long start = THREADS.getCurrentThreadCpuTime();
        requireNonNull(call.get());
        return (THREADS.getCurrentThreadCpuTime() - start) / 1e6;
    }
}
