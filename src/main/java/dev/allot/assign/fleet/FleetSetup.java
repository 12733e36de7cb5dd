package dev.allot.assign.fleet;

import dev.allot.assign.assignments.Assigner;
import dev.allot.assign.history.Scripts;
import java.util.Optional;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

@Configuration(proxyBeanMethods = false)
class FleetSetup {
    @Bean
    FleetStore fleetStore(FleetSettings settings, Optional<Scripts> redis) {
        return redis.<FleetStore>map(scripts -> new RedisFleets(settings.lease(), scripts))
                .orElseGet(() -> new MemoryFleets(settings.lease(), MemoryFleets.steadyClock()));
    }

    @Bean
    Planner planner(FleetStore store, Assigner assigner, FleetSettings settings) {
        return new Planner(store, assigner, settings).start();
    }
}
