package dev.allot.assign.history;

import dev.allot.api.contract.AssignmentRequest;
import dev.allot.api.contract.AssignmentResponse;
import dev.allot.api.contract.GroupDescription;
import dev.allot.api.contract.GroupTopic;
import dev.allot.api.contract.Records;
import dev.allot.api.limits.Limits;
import dev.allot.api.refusal.Reason;
import dev.allot.api.refusal.Refusal;
import dev.allot.assign.history.HistoryStore.Entry;
import dev.allot.assign.history.LatestCache.Versioned;
import dev.allot.core.Budget;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

/** Makes the requests for a group take effect one after another, each starting from the last. */
@Service
public class History {
    /** A stored byte becomes about this many when it is decoded. */
    private static final int MEMORY_PER_BYTE = 6;

    /** Works out a group's next state. It runs again if another replica wrote first. */
    public interface Transition {
        Past from(@Nullable Past past);
    }

    private final HistoryStore store;
    private final Duration maxWait;
    private final GroupLocks locks = new GroupLocks();

    /** Decoding a large group takes longer than assigning it. */
    private final LatestCache<Past> pasts = new LatestCache<>(Past::bytes);

    private final LatestCache<Shares> shares = new LatestCache<>(Shares::bytes);

    History(HistoryStore store, Limits limits) {
        this.store = store;
        maxWait = limits.deadline();
    }

    /** One that starts empty and lasts as long as the process. */
    public static History inMemory(HistorySettings settings, Limits limits) {
        return new History(new MemoryStore(settings, Clock.systemUTC()), limits);
    }

    /** What is known of the request's group, for work that records nothing. */
    public Optional<Past> read(AssignmentRequest request, Budget budget) {
        String groupId = request.groupId();
        if (groupId == null) {
            return Optional.empty();
        }
        Optional<Entry> latest = find(groupId, HistoryStore.LATEST, budget);
        checkExpected(request, latest);
        return latest.map(entry -> decode(groupId, entry));
    }

    /** The latest assignment, for members that poll. It loads nothing while the generation stays the same. */
    Optional<Versioned<Shares>> shares(String groupId, Budget budget) {
        return shares.get(
                groupId,
                store.token(groupId),
                () -> find(groupId, HistoryStore.LATEST, budget)
                        .map(entry -> new Versioned<>(
                                entry.token(),
                                Shares.of(
                                        entry.generation(),
                                        decode(groupId, entry).response().assignment()))));
    }

    private Past decode(String groupId, Entry latest) {
        return pasts.get(
                        groupId,
                        latest.token(),
                        () -> Optional.of(new Versioned<>(
                                latest.token(),
                                StoredFormat.past(groupId, latest).trimmed())))
                .orElseThrow()
                .value();
    }

    /** Records the step as the group's next generation or, if the request is a retry, gives the recorded answer. */
    public AssignmentResponse record(String groupId, AssignmentRequest request, Budget budget, Transition step) {
        byte[] asked = StoredFormat.request(request);
        long giveUpAt = System.nanoTime() + maxWait.toNanos();
        return locks.withLock(groupId, maxWait, () -> {
            do {
                Optional<AssignmentResponse> response = attempt(groupId, request, asked, budget, step);
                if (response.isPresent()) {
                    return response.get();
                }
            } while (System.nanoTime() - giveUpAt < 0);
            throw GroupLocks.busy();
        });
    }

    private Optional<AssignmentResponse> attempt(
            String groupId, AssignmentRequest request, byte[] asked, Budget budget, Transition step) {
        Optional<Entry> latest = find(groupId, HistoryStore.LATEST, budget);
        if (latest.isPresent() && StoredFormat.isRetry(groupId, latest.get(), asked)) {
            store.touch(groupId);
            return Optional.of(
                    StoredFormat.generation(groupId, latest.get()).response().asReplay());
        }
        checkExpected(request, latest);

        Past past = latest.map(entry -> decode(groupId, entry)).orElse(null);
        Past next = step.from(past);
        long generation = generationOf(latest) + 1;
        Entry entry = StoredFormat.write(generation, Instant.now().truncatedTo(ChronoUnit.MILLIS), asked, next);
        // What this request could not load again is not stored, or its retry would be refused.
        reserve(budget, (long) entry.body().length + entry.departed().length + entry.summary().length);
        String token = latest.map(Entry::token).orElse(HistoryStore.NO_TOKEN);
        HistoryStore.AppendResult outcome = store.append(groupId, token, entry);
        if (outcome == HistoryStore.AppendResult.FULL && past != null) {
            // The memory of departed members only saves moves, so it is dropped before the write is refused.
            next = Records.with(next, "departed", Departed.NONE);
            outcome = store.append(
                    groupId,
                    token,
                    StoredFormat.withoutDeparted(entry),
                    shareFor(past.request().group(), request.group()));
        }
        return switch (outcome) {
            case WRITTEN -> {
                pasts.put(groupId, entry.token(), next.trimmed());
                yield Optional.of(next.response().recordedAs(generation));
            }
            case STALE -> Optional.empty();
            case FULL ->
                throw Reason.HISTORY_FULL.refusal(
                        "History has no room for %s (allot.history.budget). Delete groups that are gone, or raise the budget."
                                .formatted(latest.isEmpty() ? "a new group" : "this group's next generation"));
        };
    }

    private static HistoryStore.BudgetShare shareFor(GroupDescription before, GroupDescription after) {
        int members = before.members().size();
        int joined = after.members().size() - members;
        if (partitions(after) > partitions(before) || joined > members / 4 + 1) {
            return HistoryStore.BudgetShare.GROWTH;
        }
        return joined > 0 ? HistoryStore.BudgetShare.SURGE : HistoryStore.BudgetShare.TURNOVER;
    }

    private static long partitions(GroupDescription group) {
        return group.topics().stream().mapToLong(GroupTopic::partitions).sum();
    }

    Optional<Entry> find(String groupId, long generation, Budget budget) {
        return store.find(groupId, generation, bytes -> reserve(budget, bytes));
    }

    /** For a caller that still holds a later generation, whose reservation this one must not replace. */
    Optional<Generation> findEarlier(String groupId, long generation, Budget budget) {
        return store.find(groupId, generation, bytes -> budget.reserve(Budget.Use.RESULTS, MEMORY_PER_BYTE * bytes))
                .map(entry -> StoredFormat.generation(groupId, entry));
    }

    static void reserve(Budget budget, long storedBytes) {
        budget.reserve(Budget.Use.HISTORY, MEMORY_PER_BYTE * storedBytes);
    }

    private static void checkExpected(AssignmentRequest request, Optional<Entry> latest) {
        Long expected = request.expectedGeneration();
        if (expected != null && expected != generationOf(latest)) {
            throw Refusal.generationConflict(expected, generationOf(latest));
        }
    }

    private static long generationOf(Optional<Entry> latest) {
        return latest.map(Entry::generation).orElse(0L);
    }
}
