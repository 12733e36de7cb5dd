package dev.allot.assign.assignments;

import static dev.allot.api.http.ProblemType.GENERATION_CONFLICT;
import static dev.allot.api.http.ProblemType.HISTORY_FULL;
import static dev.allot.api.http.ProblemType.HISTORY_UNAVAILABLE;

import dev.allot.api.contract.AssignmentRequest;
import dev.allot.api.contract.AssignmentResponse;
import dev.allot.api.http.Refuses;
import dev.allot.core.Budget;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.math.BigDecimal;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestAttribute;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;

@RestController
@Tag(name = "Assignments", description = "Work out who should read what.")
class AssignmentController {
    private final Assigner assigner;
    private final AssignmentMeters meters;

    AssignmentController(Assigner assigner, AssignmentMeters meters) {
        this.assigner = assigner;
        this.meters = meters;
    }

    /**
     * Assign a group's partitions. With a `groupId` the result is recorded, and the requests for that group take effect
     * one after another, each starting from the last. History also remembers what departed members last held, and they
     * count as former owners when they return. A request that equals the group's latest one, whatever the order of its
     * lists, is a retry. It gets the recorded answer, even where it would otherwise get 409, and makes no new
     * generation.
     *
     * @param request The group.
     * @return The assignment. The header `Server-Timing: assign;dur=` gives the strategy's time in milliseconds, which
     *     is 0 for a retry.
     */
    @PostMapping(
            path = "/assignments",
            consumes = MediaType.APPLICATION_JSON_VALUE,
            produces = MediaType.APPLICATION_JSON_VALUE)
    @Refuses({GENERATION_CONFLICT, HISTORY_UNAVAILABLE, HISTORY_FULL})
    ResponseEntity<AssignmentResponse> assign(@RequestBody AssignmentRequest request, @RequestAttribute Budget budget) {
        Rebalance.Answer answer = assigner.assign(request, budget);
        meters.record(answer.response(), answer.strategyNanos());
        return ResponseEntity.ok()
                .header("Server-Timing", "assign;dur=" + BigDecimal.valueOf(answer.strategyNanos() / 1000, 3))
                .body(answer.response());
    }
}
