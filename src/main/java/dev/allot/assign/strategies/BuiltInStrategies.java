package dev.allot.assign.strategies;

import dev.allot.core.strategy.RangeStrategy;
import dev.allot.core.strategy.RoundRobinStrategy;
import dev.allot.core.strategy.SpreadStrategy;
import dev.allot.core.strategy.StickyStrategy;
import dev.allot.core.strategy.Strategy;
import dev.allot.core.strategy.WeightedStrategy;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;

@Configuration(proxyBeanMethods = false)
@Import({RangeStrategy.class, RoundRobinStrategy.class, SpreadStrategy.class, WeightedStrategy.class})
class BuiltInStrategies {
    @Bean
    Strategy sticky() {
        return StickyStrategy.eager();
    }

    @Bean
    Strategy cooperativeSticky() {
        return StickyStrategy.cooperative();
    }
}
