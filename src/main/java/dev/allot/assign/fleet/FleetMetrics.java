package dev.allot.assign.fleet;

import dev.allot.api.refusal.Refusal;
import dev.allot.assign.fleet.FleetView.FleetSummary;
import io.prometheus.metrics.model.registry.MultiCollector;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import io.prometheus.metrics.model.snapshots.CounterSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot.GaugeDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.stereotype.Component;

/** Serves the fleets' figures to Prometheus. It keeps no meters, so a fleet that is forgotten leaves the metrics too. */
@Component
class FleetMetrics implements MultiCollector {
    private final Fleets fleets;

    FleetMetrics(Fleets fleets, ObjectProvider<PrometheusRegistry> registry) {
        this.fleets = fleets;
        registry.ifAvailable(prometheus -> prometheus.register(this));
    }

    @Override
    public MetricSnapshots collect() {
        List<FleetSummary> all;
        try {
            all = fleets.summaries();
        } catch (Refusal unreachable) {
            return MetricSnapshots.of();
        }
        CounterSnapshot.Builder handovers = CounterSnapshot.builder()
                .name("allot_fleet_handovers")
                .help("The items that have gone to another worker.");
        all.forEach(fleet -> handovers.dataPoint(CounterSnapshot.CounterDataPointSnapshot.builder()
                .value((double) fleet.handedOver())
                .labels(labels(fleet))
                .build()));
        return MetricSnapshots.of(
                handovers.build(),
                gauge("workers", "The workers that have a lease.", all, FleetSummary::workers),
                gauge("items", "The items.", all, FleetSummary::items),
                gauge("unowned_items", "The items that no worker holds.", all, FleetSummary::unowned),
                gauge("peak_load", "The busiest worker's load.", all, FleetSummary::peakLoad),
                gauge("mean_load", "The mean of the workers' loads.", all, FleetSummary::meanLoad));
    }

    private static GaugeSnapshot gauge(
            String name, String help, List<FleetSummary> all, Function<FleetSummary, @Nullable Number> figure) {
        GaugeSnapshot.Builder gauge =
                GaugeSnapshot.builder().name("allot_fleet_" + name).help(help);
        for (FleetSummary fleet : all) {
            Number value = figure.apply(fleet);
            if (value != null) {
                gauge.dataPoint(new GaugeDataPointSnapshot(value.doubleValue(), labels(fleet), null));
            }
        }
        return gauge.build();
    }

    private static Labels labels(FleetSummary fleet) {
        return Labels.of("fleet", fleet.fleet());
    }
}
