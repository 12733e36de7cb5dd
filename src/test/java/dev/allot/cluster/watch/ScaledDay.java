package dev.allot.cluster.watch;

import dev.allot.cluster.scale.ScalePolicy;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/**
 * A day of one group under Kubernetes' autoscaler, on its default behaviour. Traffic follows the sun, one partition is
 * stuck for an hour, and for two hours some keys are hot. A new pod takes half a minute to join.
 */
public final class ScaledDay {
    private static final int DAY = 86_400;
    private static final int PERIOD = 15;
    private static final int PARTITIONS = 48;
    private static final double SPEED = 500;

    /** The lag leaves out the partition that gets stuck, which no autoscaler can help. */
    public record Outcome(int events, double podHours, double lagP99) {}

    private ScaledDay() {}

    public static List<Outcome> underAllot(int seed) {
        return play(
                seed,
                true,
                group -> ModelGroup.ask(group.watch, ScalePolicy.DEFAULT).orElse(group.workers.size()));
    }

    /** KEDA's Kafka scaler. With excludePersistentLag it skips a partition whose offset has not moved since its last look. */
    public static List<Outcome> underLagRule(int seed, int threshold, boolean excludePersistentLag) {
        long[] before = new long[PARTITIONS];
        return play(seed, false, group -> {
            double lag = 0;
            for (int partition = 0; partition < PARTITIONS; partition++) {
                lag += excludePersistentLag && group.committed(partition) == before[partition]
                        ? 0
                        : group.lag(partition);
                before[partition] = group.committed(partition);
            }
            return lag / threshold;
        });
    }

    /** The first day, on which nothing is known of the group, and a second like it. */
    private static List<Outcome> play(int seed, boolean isWatched, ToDoubleFunction<ModelGroup> metric) {
        Random random = new Random(new SplittableRandom(seed).nextLong());
        double peak = random.nextDouble(6, 12) * SPEED / PARTITIONS;
        double night = random.nextDouble(0.15, 0.35);
        int stuckAt = random.nextInt(DAY / 8, DAY * 7 / 8);
        int hotAt = random.nextInt(DAY / 8, DAY * 7 / 8);
        ModelGroup group = new ModelGroup(seed, PARTITIONS, 6, peak, SPEED);
        group.isWatched = isWatched;
        double[] shares = group.rates.clone();
        double[] lags = new double[DAY / PERIOD];
        Deque<Integer> lastFiveMinutes = new ArrayDeque<>();
        Deque<Integer> starting = new ArrayDeque<>(List.of(6, 6));
        double drift = 0;
        double podHours = 0;
        int events = 0;
        int pods = 6;
        List<Outcome> days = new ArrayList<>();
        while (group.now < 2 * DAY) {
            int time = group.now % DAY;
            drift = 0.98 * drift + 0.01 * random.nextGaussian();
            double sun = night + (1 - night) * (1 - Math.cos(2 * Math.PI * group.now / DAY)) / 2;
            boolean isHot = time >= hotAt && time < hotAt + 7200;
            for (int partition = 0; partition < PARTITIONS; partition++) {
                group.rates[partition] = shares[partition] * sun * (1 + drift) * (isHot && partition % 16 == 1 ? 3 : 1);
            }
            group.stuck.set(0, time >= stuckAt && time < stuckAt + 3600);
            group.run(PERIOD);
            lags[time / PERIOD] = (double)
                    IntStream.range(1, PARTITIONS).mapToLong(group::lag).sum();

            double wanted = Math.max(1, Math.min(PARTITIONS, metric.applyAsDouble(group)));
            lastFiveMinutes.addLast(Math.abs(wanted / pods - 1) <= 0.1 ? pods : (int) Math.ceil(wanted));
            if (lastFiveMinutes.size() > 300 / PERIOD) {
                lastFiveMinutes.removeFirst();
            }
            int next = lastFiveMinutes.getLast() > pods
                    ? Math.min(lastFiveMinutes.getLast(), Math.max(pods + 4, 2 * pods))
                    : Math.min(pods, Collections.max(lastFiveMinutes));
            events += next == pods ? 0 : 1;
            pods = next;
            podHours += pods * PERIOD / 3600.0;
            starting.addLast(pods);
            int running = Math.min(pods, starting.removeFirst());
            if (running != group.workers.size()) {
                group.resize(running);
            }
            if (group.now % DAY == 0) {
                Arrays.sort(lags);
                days.add(new Outcome(events, podHours, lags[lags.length * 99 / 100]));
                events = 0;
                podHours = 0;
            }
        }
        return days;
    }
}
