package dev.allot.strategies;

import dev.allot.core.strategy.RangeStrategy;
import dev.allot.core.strategy.RoundRobinStrategy;
import dev.allot.core.strategy.SpreadStrategy;
import dev.allot.core.strategy.StickyStrategy;
import dev.allot.core.strategy.Strategy;
import dev.allot.core.strategy.WeightedStrategy;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

@Configuration(proxyBeanMethods = false)
class BuiltInStrategies {
    @Bean
    Strategy range() {
        return new RangeStrategy();
    }

    @Bean
    Strategy roundRobin() {
        return new RoundRobinStrategy();
    }

    @Bean
    Strategy sticky() {
        return StickyStrategy.eager();
    }

    @Bean
    Strategy cooperativeSticky() {
        return StickyStrategy.cooperative();
    }

    @Bean
    Strategy spread() {
        return new SpreadStrategy();
    }

    @Bean
    Strategy weighted() {
        return new WeightedStrategy();
    }
}
