package dev.allot.diagnose.whatif;

import static dev.allot.api.http.ProblemType.GENERATION_CONFLICT;
import static dev.allot.api.http.ProblemType.HISTORY_UNAVAILABLE;

import dev.allot.api.contract.ComparisonRequest;
import dev.allot.api.http.Refuses;
import dev.allot.core.Budget;
import io.swagger.v3.oas.annotations.tags.Tag;
import org.springframework.http.MediaType;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestAttribute;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping(consumes = MediaType.APPLICATION_JSON_VALUE, produces = MediaType.APPLICATION_JSON_VALUE)
@Tag(name = "What if", description = "Find which strategy suits a group, and what a deploy will cost.")
class WhatIfController {
    private final Comparer comparer;
    private final Simulator simulator;

    WhatIfController(Comparer comparer, Simulator simulator) {
        this.comparer = comparer;
        this.simulator = simulator;
    }

    /**
     * Compare strategies on one group. It finds what is wrong with the group as it stands, and says what to do. It
     * records nothing, and all its strategies share one deadline.
     *
     * @param request The group.
     * @return The findings, each strategy's answer, and a recommendation.
     */
    @PostMapping("/comparisons")
    @Refuses({GENERATION_CONFLICT, HISTORY_UNAVAILABLE})
    ComparisonResponse compare(@RequestBody ComparisonRequest request, @RequestAttribute Budget budget) {
        return comparer.compare(request, budget);
    }

    /**
     * Play events through each strategy. Members join, leave, crash, restart or change their subscription, topics grow,
     * and deploys replace every member. It models Kafka's classic protocol and records nothing, and all its strategies
     * share one deadline.
     *
     * @param request The group and the events.
     * @return Every rebalance, and the total cost for each strategy.
     */
    @PostMapping("/simulations")
    SimulationResponse simulate(@RequestBody SimulationRequest request, @RequestAttribute Budget budget) {
        return simulator.simulate(request, budget);
    }
}
