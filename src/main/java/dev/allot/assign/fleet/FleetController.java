package dev.allot.assign.fleet;

import static dev.allot.api.http.ProblemType.CONFLICT;
import static dev.allot.api.http.ProblemType.HISTORY_FULL;
import static dev.allot.api.http.ProblemType.HISTORY_UNAVAILABLE;
import static dev.allot.api.http.ProblemType.INVALID_REQUEST;
import static dev.allot.api.http.ProblemType.LIMIT_EXCEEDED;
import static dev.allot.api.http.ProblemType.NOT_FOUND;
import static dev.allot.api.http.ProblemType.UNSUPPORTED_MEDIA_TYPE;

import dev.allot.api.http.Refuses;
import io.swagger.v3.oas.annotations.Parameter;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.util.List;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/fleets")
@Tag(name = "Fleets", description = "Let workers share tenants, shards or partitions by sending only heartbeats.")
class FleetController {
    /**
     * All fleets.
     *
     * @param items In the order of their names.
     */
    record FleetList(List<FleetView.FleetSummary> items) {}

    private final Fleets fleets;

    FleetController(Fleets fleets) {
        this.fleets = fleets;
    }

    /**
     * Set a fleet's items. Sending the same again changes nothing.
     *
     * @param fleet The fleet's name, percent-encoded.
     * @param work Its items.
     */
    @PutMapping(path = "/{fleet}", consumes = MediaType.APPLICATION_JSON_VALUE)
    @ResponseStatus(HttpStatus.NO_CONTENT)
    @Refuses({INVALID_REQUEST, LIMIT_EXCEEDED, UNSUPPORTED_MEDIA_TYPE, HISTORY_UNAVAILABLE, HISTORY_FULL})
    void setWork(@PathVariable @Parameter(example = "indexer") String fleet, @RequestBody Work work) {
        fleets.list(fleet, work);
    }

    /**
     * Send a heartbeat. It also joins the fleet, reports loads and lets go of items. A worker sends one at a time, and
     * uses only the answer to the latest. It starts what `run` has and stops what `run` lacks, and after a stop it sends
     * the next at once. Its lease runs from when it sent the heartbeat. It stops everything before that lease ends, and
     * an answer that arrives afterwards is void.
     *
     * @param fleet The fleet's name, percent-encoded.
     * @param worker An id that is new for each process.
     * @param heartbeat What the worker holds.
     * @return What it may run.
     */
    @PutMapping(path = "/{fleet}/workers/{worker}", consumes = MediaType.APPLICATION_JSON_VALUE)
    @Refuses({INVALID_REQUEST, CONFLICT, LIMIT_EXCEEDED, UNSUPPORTED_MEDIA_TYPE, HISTORY_UNAVAILABLE, HISTORY_FULL})
    Orders sendHeartbeat(
            @PathVariable @Parameter(example = "indexer") String fleet,
            @PathVariable @Parameter(example = "worker-1") String worker,
            @RequestBody Heartbeat heartbeat) {
        return fleets.hear(fleet, worker, heartbeat);
    }

    /**
     * Leave a fleet. The worker must have stopped everything, since others may start its items at once.
     *
     * @param fleet The fleet's name, percent-encoded.
     * @param worker The worker's id. An unknown one succeeds.
     */
    @DeleteMapping("/{fleet}/workers/{worker}")
    @ResponseStatus(HttpStatus.NO_CONTENT)
    @Refuses(HISTORY_UNAVAILABLE)
    void leaveFleet(
            @PathVariable @Parameter(example = "indexer") String fleet,
            @PathVariable @Parameter(example = "worker-1") String worker) {
        fleets.leave(fleet, worker);
    }

    /**
     * List the fleets.
     *
     * @return The figures of each.
     */
    @GetMapping
    @Refuses(HISTORY_UNAVAILABLE)
    FleetList listFleets() {
        return new FleetList(fleets.summaries());
    }

    /**
     * Get a fleet.
     *
     * @param fleet The fleet's name, percent-encoded.
     * @return Its workers, what each holds, what is being handed over and what has no owner.
     */
    @GetMapping("/{fleet}")
    @Refuses({NOT_FOUND, HISTORY_UNAVAILABLE})
    FleetView getFleet(@PathVariable @Parameter(example = "indexer") String fleet) {
        return fleets.view(fleet);
    }

    /**
     * Find an item's owner, for example to route a request to it.
     *
     * @param fleet The fleet's name, percent-encoded.
     * @param item The item's name, percent-encoded.
     * @return Its present owner.
     */
    @GetMapping("/{fleet}/items/{item}")
    @Refuses({NOT_FOUND, HISTORY_UNAVAILABLE})
    Fleets.ItemOwner getItem(
            @PathVariable @Parameter(example = "indexer") String fleet,
            @PathVariable @Parameter(example = "tenant-1") String item) {
        return fleets.owner(fleet, item);
    }

    /**
     * Forget a fleet. It is refused while a lease still runs. Its assignments stay in history.
     *
     * @param fleet The fleet's name, percent-encoded. An unknown one succeeds.
     */
    @DeleteMapping("/{fleet}")
    @ResponseStatus(HttpStatus.NO_CONTENT)
    @Refuses({CONFLICT, HISTORY_UNAVAILABLE})
    void deleteFleet(@PathVariable @Parameter(example = "indexer") String fleet) {
        fleets.delete(fleet);
    }
}
