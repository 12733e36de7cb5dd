package dev.allot.assign.strategies;

import io.swagger.v3.oas.annotations.tags.Tag;
import java.util.List;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
@Tag(name = "Assignments")
class StrategyController {
    /**
     * A strategy that requests can pick.
     *
     * @param name Its canonical name. Letter case, `-` and `_` are ignored when a request gives it.
     * @param protocol `eager` or `cooperative`.
     * @param aliases Other names that pick it.
     * @param description What it promises.
     */
    record StrategyInfo(String name, String protocol, List<String> aliases, String description) {}

    /**
     * The strategies of this service.
     *
     * @param items In name order.
     */
    record StrategyList(List<StrategyInfo> items) {}

    private final Catalog catalog;

    StrategyController(Catalog catalog) {
        this.catalog = catalog;
    }

    /**
     * List the strategies. Those that the operator added are among them.
     *
     * @return The strategies.
     */
    @GetMapping("/strategies")
    StrategyList listStrategies() {
        return new StrategyList(catalog.all().stream()
                .map(strategy -> new StrategyInfo(
                        strategy.name(), strategy.protocol().label(), Choice.aliases(strategy), strategy.description()))
                .toList());
    }
}
