package dev.allot.bench;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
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
                    "times ours");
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
                        shape.hasRacks() ? "" : uniform / sticky);
            }
            System.out.println("\nLead over uniform on the seven large shapes, as a geometric mean: "
                    + Table.figure(Math.exp(
                            leads.stream().mapToDouble(Math::log).average().orElseThrow())));
        }
    }

    static void scaling() throws RunnerException {
        Table.head(
                "after churn",
                "sticky, ms",
                "spread, ms",
                "times sticky",
                "ten times the partitions: sticky's time",
                "allocation",
                "spread's time",
                "allocation");
        for (Shape shape : Stream.concat(Shape.UNWEIGHTED.stream(), Shape.MANY_RACKS.stream())
                .toList()) {
            Measured sticky = measure(shape, true, "sticky", 1).orElseThrow();
            Measured spread = measure(shape, true, "spread", 1).orElseThrow();
            Measured moreSticky = measure(shape, true, "sticky", 10).orElseThrow();
            Measured moreSpread = measure(shape, true, "spread", 10).orElseThrow();
            Table.row(
                    shape.label,
                    sticky.millis,
                    spread.millis,
                    spread.millis / sticky.millis,
                    moreSticky.millis / sticky.millis,
                    moreSticky.bytes / sticky.bytes,
                    moreSpread.millis / spread.millis,
                    moreSpread.bytes / spread.bytes);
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
