package dev.allot.assign.history;

import dev.allot.api.refusal.Refusal;
import io.lettuce.core.resource.Delay;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.time.Clock;
import java.time.Duration;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.data.redis.autoconfigure.ClientResourcesBuilderCustomizer;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;

@Configuration(proxyBeanMethods = false)
class StoreSetup {
    @Bean
    HistoryStore historyStore(HistorySettings settings, ObjectProvider<LettuceConnectionFactory> redis) {
        return switch (settings.store()) {
            case MEMORY -> new MemoryStore(settings, Clock.systemUTC());
            case REDIS -> new RedisStore(redis.getObject(), settings, Clock.systemUTC());
        };
    }

    @Bean
    Leases leases(HistoryStore store) {
        return store instanceof RedisStore redis ? redis.leases() : new MemoryLeases();
    }

    @Bean
    Shelves shelves(HistoryStore store) {
        return store instanceof RedisStore redis ? redis.shelves() : Shelves.NONE;
    }

    /** There is no such bean where history is kept in memory. */
    @Bean
    @Nullable
    Scripts scripts(HistoryStore store) {
        return store instanceof RedisStore redis ? redis.scripts() : null;
    }

    /** By default Lettuce backs off to half a minute between tries. */
    @Bean
    ClientResourcesBuilderCustomizer reconnectSoon() {
        return resources -> resources.reconnectDelay(Delay.constant(Duration.ofMillis(500)));
    }

    @Bean
    MeterBinder historyMeters(HistoryStore store, HistorySettings settings) {
        return meters -> {
            Gauge.builder("allot.history.size", () -> usage(store, HistoryStore.Usage::bytes))
                    .baseUnit("bytes")
                    .register(meters);
            Gauge.builder("allot.history.groups", () -> usage(store, HistoryStore.Usage::groups))
                    .register(meters);
            Gauge.builder("allot.history.budget", settings::budgetBytes)
                    .baseUnit("bytes")
                    .register(meters);
        };
    }

    private static double usage(HistoryStore store, ToDoubleFunction<HistoryStore.Usage> figure) {
        try {
            return figure.applyAsDouble(store.usage());
        } catch (Refusal unreachable) {
            return Double.NaN;
        }
    }
}
