package dev.allot.assignments;

import static dev.allot.web.ProblemType.BUSY;
import static dev.allot.web.ProblemType.GENERATION_CONFLICT;
import static dev.allot.web.ProblemType.HISTORY_FULL;
import static dev.allot.web.ProblemType.HISTORY_UNAVAILABLE;
import static dev.allot.web.ProblemType.INVALID_REQUEST;
import static dev.allot.web.ProblemType.LIMIT_EXCEEDED;
import static dev.allot.web.ProblemType.OUT_OF_TIME;
import static dev.allot.web.ProblemType.UNSUPPORTED_MEDIA_TYPE;
import static java.util.Objects.requireNonNull;

import dev.allot.contract.AssignmentRequest;
import dev.allot.contract.AssignmentResponse;
import dev.allot.history.Departed;
import dev.allot.history.History;
import dev.allot.history.Past;
import dev.allot.limits.Deadline;
import dev.allot.limits.Share;
import dev.allot.strategies.Catalog;
import dev.allot.web.Refuses;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.math.BigDecimal;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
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
    private final Catalog catalog;
    private final History history;
    private final Deadline deadline;
    private final AssignmentMeters meters;

    AssignmentController(
            Assigner assigner, Catalog catalog, History history, Deadline deadline, AssignmentMeters meters) {
        this.assigner = assigner;
        this.catalog = catalog;
        this.history = history;
        this.deadline = deadline;
        this.meters = meters;
    }

    /**
     * Assign a group's partitions. With a `groupId` the result is recorded and the next request starts from it; a
     * request equal to the latest one is a retry, and gets the recorded answer.
     *
     * @param request The group.
     * @return The assignment. The header `Server-Timing: assign;dur=` gives the strategy's time in milliseconds.
     */
    @PostMapping(
            path = "/assignments",
            consumes = MediaType.APPLICATION_JSON_VALUE,
            produces = MediaType.APPLICATION_JSON_VALUE)
    @Refuses({
        INVALID_REQUEST,
        GENERATION_CONFLICT,
        LIMIT_EXCEEDED,
        UNSUPPORTED_MEDIA_TYPE,
        BUSY,
        OUT_OF_TIME,
        HISTORY_UNAVAILABLE,
        HISTORY_FULL
    })
    ResponseEntity<AssignmentResponse> assign(
            @RequestBody AssignmentRequest request, @RequestAttribute(Share.ATTRIBUTE) Share share) {
        Footprint.reserve(request, 0, share);
        AtomicLong strategyNanos = new AtomicLong();
        boolean recording = request.groupId() != null && !Objects.equals(request.dryRun(), true);
        History.Step step = past -> deadline.run(() -> {
            Rebalance rebalance = assigner.prepare(request, past, share);
            Rebalance.Answer answer = rebalance.run(rebalance.choose(catalog));
            strategyNanos.set(answer.strategyNanos());
            return recording
                    ? rebalance.leadingTo(answer.response())
                    : new Past(request, answer.response(), Departed.NONE);
        });
        AssignmentResponse response = recording
                ? history.record(requireNonNull(request.groupId()), request, share, step)
                : step.from(history.read(request, share).orElse(null)).response();
        meters.record(response, strategyNanos.get());
        return ResponseEntity.ok()
                .header("Server-Timing", "assign;dur=" + BigDecimal.valueOf(strategyNanos.get() / 1000, 3))
                .body(response);
    }
}
