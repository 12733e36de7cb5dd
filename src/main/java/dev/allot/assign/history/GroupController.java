package dev.allot.assign.history;

import static dev.allot.api.http.ProblemType.HISTORY_UNAVAILABLE;
import static dev.allot.api.http.ProblemType.INVALID_REQUEST;
import static dev.allot.api.http.ProblemType.NOT_FOUND;

import dev.allot.api.contract.Cursor;
import dev.allot.api.http.Refuses;
import dev.allot.api.refusal.Reason;
import dev.allot.api.refusal.Refusal;
import dev.allot.assign.history.HistoryStore.Page;
import dev.allot.core.Budget;
import dev.allot.core.report.Balance;
import io.swagger.v3.oas.annotations.Parameter;
import io.swagger.v3.oas.annotations.enums.ParameterIn;
import io.swagger.v3.oas.annotations.headers.Header;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.validation.constraints.Max;
import jakarta.validation.constraints.Min;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.http.CacheControl;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestAttribute;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/groups")
@Tag(name = "History", description = "The generations of groups that were assigned under a groupId.")
class GroupController {
    /**
     * A group in history.
     *
     * @param groupId The group.
     * @param generation Its latest generation.
     * @param createdAt When that generation was recorded.
     * @param strategy The strategy that made it.
     * @param members How many members it has.
     * @param partitions How many partitions they read.
     */
    record GroupSummary(
            String groupId, long generation, Instant createdAt, String strategy, int members, int partitions) {}

    /**
     * Some of the groups.
     *
     * @param items In the order of their ids.
     * @param next The cursor for the next page. Absent on the last.
     */
    record GroupPage(List<GroupSummary> items, @Nullable String next) {}

    /**
     * Some of a group's generations.
     *
     * @param items Newest first.
     * @param next The cursor for the next page. Absent on the last.
     */
    record GenerationPage(
            List<GenerationSummary> items, @Nullable String next) {}

    /**
     * One member's share in a group's latest generation.
     *
     * @param generation The number of that generation.
     * @param assignment The member's partitions, by topic.
     */
    record MemberAssignment(long generation, Map<String, List<Integer>> assignment) {}

    private final HistoryStore store;
    private final History history;
    private final Generation.Explainer explainer;

    GroupController(HistoryStore store, History history, Generation.Explainer explainer) {
        this.explainer = explainer;
        this.store = store;
        this.history = history;
    }

    /**
     * List the groups in history.
     *
     * @param limit The most groups on the page. A page may be shorter, so go on until one has no `next`.
     * @param cursor The `next` of the page before, unchanged. Leave it out for the first page.
     * @return A page of groups.
     */
    @GetMapping
    @Refuses({INVALID_REQUEST, HISTORY_UNAVAILABLE})
    GroupPage listGroups(
            @RequestParam(defaultValue = "100") @Min(1) @Max(1000) int limit,
            @RequestParam(required = false) @Nullable String cursor) {
        Page page = store.groups(Cursor.text(cursor), limit);
        List<GroupSummary> items = page.items().stream()
                .map(item -> {
                    GenerationSummary latest = StoredFormat.summary(item.summary());
                    Balance balance = latest.metrics().balance();
                    return new GroupSummary(
                            item.groupId(),
                            latest.generation(),
                            latest.createdAt(),
                            latest.strategy(),
                            balance.members(),
                            balance.partitions());
                })
                .toList();
        return new GroupPage(
                items, page.more() ? Cursor.of(items.get(items.size() - 1).groupId()) : null);
    }

    /**
     * Get a group's latest generation.
     *
     * @param groupId The group's id, percent-encoded.
     * @return The request and its answer.
     */
    @GetMapping("/{groupId}")
    @Refuses({NOT_FOUND, HISTORY_UNAVAILABLE})
    Generation getGroup(@PathVariable @Parameter(example = "billing") String groupId, @RequestAttribute Budget budget) {
        return load(groupId, HistoryStore.LATEST, budget).orElseThrow(GroupController::noSuchGroup);
    }

    /**
     * Get one member's share. A worker can poll this cheaply, even in a large group. The `ETag` changes with each
     * generation.
     *
     * @param groupId The group's id, percent-encoded.
     * @param memberId The member's id, percent-encoded.
     * @return What the member has in the latest generation.
     */
    @GetMapping("/{groupId}/members/{memberId}")
    @Refuses({NOT_FOUND, HISTORY_UNAVAILABLE})
    @Parameter(
            in = ParameterIn.HEADER,
            name = HttpHeaders.IF_NONE_MATCH,
            description = "The `ETag` of the last answer.",
            schema = @Schema(type = "string"))
    @ApiResponse(
            responseCode = "200",
            useReturnTypeSchema = true,
            description = "What the member has in the latest generation.",
            headers =
                    @Header(
                            name = HttpHeaders.ETAG,
                            description = "Send it as `If-None-Match` next time.",
                            schema = @Schema(type = "string")))
    @ApiResponse(responseCode = "304", description = "There is no newer generation.", content = @Content)
    ResponseEntity<MemberAssignment> getMember(
            @PathVariable @Parameter(example = "billing") String groupId,
            @PathVariable @Parameter(example = "c1") String memberId,
            @RequestAttribute Budget budget) {
        LatestCache.Versioned<Shares> latest =
                history.shares(groupId, budget).orElseThrow(GroupController::noSuchGroup);
        return ResponseEntity.ok()
                // A generation's number would not do, since numbers start again when history is lost.
                .eTag(latest.token())
                .cacheControl(CacheControl.noCache())
                .body(new MemberAssignment(
                        latest.value().generation(),
                        latest.value()
                                .of(memberId)
                                .orElseThrow(() -> Refusal.missing(
                                        "member", "The group's latest generation has no such member."))));
    }

    /**
     * List a group's generations. The oldest ones may have been dropped to make room.
     *
     * @param groupId The group's id, percent-encoded.
     * @param limit The most generations on the page. A page may be shorter, so go on until one has no `next`.
     * @param cursor The `next` of the page before, unchanged. Leave it out for the first page.
     * @return A page of generations.
     */
    @GetMapping("/{groupId}/generations")
    @Refuses({INVALID_REQUEST, NOT_FOUND, HISTORY_UNAVAILABLE})
    GenerationPage listGenerations(
            @PathVariable @Parameter(example = "billing") String groupId,
            @RequestParam(defaultValue = "100") @Min(1) @Max(1000) int limit,
            @RequestParam(required = false) @Nullable String cursor,
            @RequestAttribute Budget budget) {
        Page page = store.generations(groupId, Cursor.number(cursor), limit).orElseThrow(GroupController::noSuchGroup);
        History.reserve(
                budget,
                page.items().stream().mapToLong(item -> item.summary().length).sum());
        List<GenerationSummary> items = page.items().stream()
                .map(item -> StoredFormat.summary(item.summary()))
                .toList();
        return new GenerationPage(
                items, page.more() ? Cursor.of(items.get(items.size() - 1).generation()) : null);
    }

    /**
     * Get one of a group's generations.
     *
     * @param groupId The group's id, percent-encoded.
     * @param generation The generation's number.
     * @param explain Add `members`, `moves` and `before` to the answer, even if it was recorded without them. They stay
     *     absent if they depend on a generation that has been dropped.
     * @return The request and its answer.
     */
    @GetMapping("/{groupId}/generations/{generation}")
    @Refuses({INVALID_REQUEST, NOT_FOUND, HISTORY_UNAVAILABLE})
    Generation getGeneration(
            @PathVariable @Parameter(example = "billing") String groupId,
            @PathVariable @Parameter(example = "1") long generation,
            @RequestParam(defaultValue = "false") boolean explain,
            @RequestAttribute Budget budget) {
        Generation found = (generation > 0 ? load(groupId, generation, budget) : Optional.<Generation>empty())
                .orElseThrow(() -> Reason.NOT_FOUND.refusal(
                        "History has no generation %d of this group. Old ones are dropped to make room."
                                .formatted(generation)));
        return explain
                ? explainer.explain(
                        found,
                        generation > 1
                                ? history.findEarlier(groupId, generation - 1, budget)
                                        .orElse(null)
                                : null,
                        budget)
                : found;
    }

    /**
     * Forget a group. Its next assignment starts from nothing, as generation 1. Forgetting an unknown group succeeds.
     *
     * @param groupId The group's id, percent-encoded.
     */
    @DeleteMapping("/{groupId}")
    @ResponseStatus(HttpStatus.NO_CONTENT)
    @Refuses(HISTORY_UNAVAILABLE)
    void deleteGroup(@PathVariable @Parameter(example = "billing") String groupId) {
        store.delete(groupId);
    }

    private Optional<Generation> load(String groupId, long generation, Budget budget) {
        return history.find(groupId, generation, budget).map(entry -> StoredFormat.generation(groupId, entry));
    }

    private static Refusal noSuchGroup() {
        return Refusal.missing("group", "History has no such group. GET /groups lists those it has.");
    }
}
