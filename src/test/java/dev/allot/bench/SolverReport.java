package dev.allot.bench;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.VerboseMode;

/** Runs {@link SolverBenchmark}, one process for each figure. */
final class SolverReport {
    private record Measured(double millis, double bytes) {}

    private SolverReport() {}

    static void speed() throws RunnerException {
        for (boolean churn : List.of(true, false)) {
            Table.head(
                    churn ? "after churn" : "fresh",
                    "sticky, ms",
                    "Kafka sticky, ms",
                    "times ours",
                    "Kafka uniform, ms",
                    "times ours",
                    "spread, ms",
                    "times sticky");
            List<Double> leads = new ArrayList<>();
            for (Shape shape : Shape.UNWEIGHTED) {
                // Short benchmarks on a shared machine are noisy, so these two take turns and each keeps its best.
                double sticky = Double.POSITIVE_INFINITY;
                double uniform = Double.POSITIVE_INFINITY;
                for (int round = 0; round < 2; round++) {
                    sticky = Math.min(sticky, millis(shape, churn, "sticky"));
                    if (!shape.hasRacks()) {
                        uniform = Math.min(uniform, millis(shape, churn, "uniform"));
                    }
                }
                double spread = millis(shape, churn, "spread");
                Optional<Measured> kafka = measure(shape, churn, "kafka-sticky", 1);
                double kafkaMillis =
                        kafka.map(Measured::millis).orElse((double) SolverBenchmark.KAFKA_LIMIT.toMillis());
                String over = kafka.isPresent() ? "" : "over ";
                if (!shape.hasRacks() && shape != Shape.EVERYDAY) {
                    leads.add(uniform / sticky);
                }
                Table.row(
                        shape.label,
                        sticky,
                        over + Table.figure(kafkaMillis),
                        over + Table.figure(kafkaMillis / sticky),
                        shape.hasRacks() ? "ignores racks" : uniform,
                        shape.hasRacks() ? "" : uniform / sticky,
                        spread,
                        spread / sticky);
            }
            System.out.println("\nLead over uniform on the seven large shapes, as a geometric mean: "
                    + Table.figure(Math.exp(
                            leads.stream().mapToDouble(Math::log).average().orElseThrow())));
        }
    }

    static void scaling() throws RunnerException {
        Table.head("ten times the partitions, after churn", "sticky: time", "allocation", "spread: time", "allocation");
        for (Shape shape : Shape.UNWEIGHTED) {
            List<Object> cells = new ArrayList<>(List.of(shape.label));
            for (String assignor : List.of("sticky", "spread")) {
                Measured usual = measure(shape, true, assignor, 1).orElseThrow();
                Measured tenfold = measure(shape, true, assignor, 10).orElseThrow();
                cells.addAll(List.of(tenfold.millis / usual.millis, tenfold.bytes / usual.bytes));
            }
            Table.row(cells.toArray());
        }
    }

    static double millis(Shape shape, boolean churn, String assignor) throws RunnerException {
        return measure(shape, churn, assignor, 1).orElseThrow().millis;
    }

    /** Nothing if the process was ended for taking too long. */
    private static Optional<Measured> measure(Shape shape, boolean churn, String assignor, int scale)
            throws RunnerException {
        Collection<RunResult> results = new Runner(new OptionsBuilder()
                        .include(SolverBenchmark.class.getName())
                        .param("shape", shape.name())
                        .param("churn", "" + churn)
                        .param("assignor", assignor)
                        .param("scale", "" + scale)
                        .addProfiler(GCProfiler.class)
                        .verbosity(VerboseMode.SILENT)
                        .build())
                .run();
        return results.stream()
                .findFirst()
                .map(result -> new Measured(
                        result.getPrimaryResult().getStatistics().getPercentile(50),
                        result.getSecondaryResults().get("gc.alloc.rate.norm").getScore()));
    }
}
