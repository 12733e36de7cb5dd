package dev.allot.cluster.watch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.allot.cluster.kafka.AdminBrokers;
import io.prometheus.metrics.model.registry.MultiCollector;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import io.prometheus.metrics.model.snapshots.Labels;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;
import org.springframework.boot.actuate.endpoint.web.WebEndpointResponse;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.boot.micrometer.metrics.autoconfigure.export.prometheus.PrometheusOutputFormat;
import org.springframework.boot.micrometer.metrics.autoconfigure.export.prometheus.PrometheusScrapeEndpoint;
import org.springframework.stereotype.Component;

/**
 * Serves the last readings to Prometheus, before the service's own metrics. It keeps no meters, so whatever leaves the
 * watch leaves the metrics with it. The groups' series are nearly all of a scrape, and are rendered once for each reading.
 */
@Component
@ConditionalOnBooleanProperty(name = "management.prometheus.metrics.export.enabled", matchIfMissing = true)
class WatchMetrics extends PrometheusScrapeEndpoint {
    private static final byte[] END_OF_OPEN_METRICS = "# EOF\n".getBytes(UTF_8);

    private record Rendered(List<?> of, long at, byte[] bytes) {}

    private final Watch watch;
    private final WatchSettings settings;
    private final PrometheusScrapeEndpoint groups;
    private final Map<PrometheusOutputFormat, Rendered> rendered = new EnumMap<>(PrometheusOutputFormat.class);

    WatchMetrics(Watch watch, WatchSettings settings, PrometheusRegistry registry) {
        super(registry, null);
        this.watch = watch;
        this.settings = settings;
        registry.register(collector(this::ofCluster));
        PrometheusRegistry own = new PrometheusRegistry();
        own.register(collector(
                (labels, cluster) -> GroupSeries.of(labels, cluster.overview(), cluster.steering.shown(), settings)));
        groups = new PrometheusScrapeEndpoint(own, null);
    }

    private MultiCollector collector(BiFunction<Labels, ClusterWatch, List<Sample>> samples) {
        return () -> Sample.asSnapshots(watch.names().stream()
                .flatMap(name -> samples.apply(Labels.of("kafka_cluster", name), watch.of(name)).stream()));
    }

    @Override
    @ReadOperation(producesFrom = PrometheusOutputFormat.class)
    public WebEndpointResponse<byte[]> scrape(PrometheusOutputFormat format, @Nullable Set<String> includedNames) {
        byte[] first = includedNames == null
                ? lastReadings(format)
                : requireNonNull(groups.scrape(format, includedNames).getBody());
        byte[] rest = requireNonNull(super.scrape(format, includedNames).getBody());
        int length = first.length
                - (format == PrometheusOutputFormat.CONTENT_TYPE_OPENMETRICS_100 ? END_OF_OPEN_METRICS.length : 0);
        return new WebEndpointResponse<>(
                ByteBuffer.allocate(length + rest.length)
                        .put(first, 0, length)
                        .put(rest)
                        .array(),
                format);
    }

    /** Steering can change between readings, so nothing is served for longer than one interval. */
    private synchronized byte[] lastReadings(PrometheusOutputFormat format) {
        List<?> readings = watch.names().stream()
                .map(name -> watch.of(name).overview())
                .map(now -> Arrays.asList(now.readAt(), now.stale()))
                .toList();
        Rendered last = rendered.get(format);
        if (last == null
                || !last.of.equals(readings)
                || System.nanoTime() - last.at > settings.interval().toNanos()) {
            last = new Rendered(
                    readings,
                    System.nanoTime(),
                    requireNonNull(groups.scrape(format, null).getBody()));
            rendered.put(format, last);
        }
        return last.bytes;
    }

    private List<Sample> ofCluster(Labels cluster, ClusterWatch watched) {
        Overview overview = watched.overview();
        List<Sample> samples = new ArrayList<>();
        samples.add(new Sample(Metric.STALE, cluster, overview.stale() ? 1 : 0));
        if (overview.readAt() != null) {
            samples.add(
                    new Sample(Metric.READING_AGE_SECONDS, cluster, (AdminBrokers.clock() - overview.readAt()) / 1e3));
            samples.add(new Sample(
                    Metric.READING_DURATION_SECONDS, cluster, overview.took().toNanos() / 1e9));
        }
        ClusterHealth.count(
                        overview.groups().values().stream().map(Verdict::row).toList())
                .forEach((status, count) ->
                        samples.add(new Sample(Metric.GROUPS, cluster.add("status", status), count)));
        return samples;
    }
}
