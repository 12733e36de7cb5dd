package dev.allot.cluster.kafka;

import static java.util.Objects.requireNonNull;

import dev.allot.api.limits.Limits;
import dev.allot.api.refusal.Reason;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.Semaphore;
import java.util.function.Function;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.core.env.Environment;
import org.springframework.stereotype.Component;

/** The configured clusters. Each is lent to a bounded number of imports, so that a dead one holds up no other. */
@Component
public class Clusters {
    /**
     * Each holds a server thread and a client: while it samples, and for the whole time limit if its cluster is down.
     */
    private static final int MOST_AT_ONCE = 16;

    private final Map<String, KafkaCluster> configured = new TreeMap<>();
    private final Map<String, Semaphore> open = new HashMap<>();

    Clusters(Environment environment, Limits limits) {
        Set<String> managed = Binder.get(environment)
                .bind("allot.watch.managed", Bindable.setOf(String.class))
                .orElse(Set.of());
        ClusterSettings.read(environment).forEach((name, properties) -> {
            configured.put(name, new KafkaCluster(name, properties, managed.contains(name), limits));
            open.put(name, new Semaphore(MOST_AT_ONCE));
        });
        if (!configured.keySet().containsAll(managed)) {
            throw new IllegalArgumentException(
                    "allot.watch.managed names %s, but the clusters are %s.".formatted(managed, configured.keySet()));
        }
    }

    /** In name order. */
    public Collection<KafkaCluster> all() {
        return configured.values();
    }

    public KafkaCluster named(String name) {
        KafkaCluster cluster = configured.get(name);
        if (cluster == null) {
            throw Reason.NOT_FOUND.refusal(
                    "No cluster has this name. GET /clusters lists those that the operator configured under allot.clusters.");
        }
        return cluster;
    }

    public <T> T ask(String name, Function<KafkaCluster, T> query) {
        KafkaCluster cluster = named(name);
        Semaphore slots = requireNonNull(open.get(name));
        if (!slots.tryAcquire()) {
            throw Reason.BUSY.refusal("Too many imports from this cluster are under way. Try again shortly.");
        }
        try {
            return query.apply(cluster);
        } finally {
            slots.release();
        }
    }
}
