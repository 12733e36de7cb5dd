package dev.allot.assign.history;

import java.util.List;
import java.util.Optional;
import java.util.function.LongConsumer;

/**
 * Keeps groups' generations as bytes, within a budget. Each call is atomic.
 *
 * <p>Under pressure a store drops the superseded generations that were superseded first. It never drops a group's
 * latest one: it refuses the write, and refuses new groups first. Where an idle time is set, a group that was not
 * written or touched for that long is gone.
 */
interface HistoryStore {
    /** Stands for a group's latest generation. */
    long LATEST = 0;

    /** The token of a group that has no generation. */
    String NO_TOKEN = "";

    /** What a stored generation costs beyond its bytes. */
    int OVERHEAD = 256;

    /** A page ends early once its summaries take this much. */
    int PAGE_BYTES = 1 << 20;

    /**
     * One generation.
     *
     * @param token unique to this write. A number would not do: numbers start again after a delete.
     * @param departed like the token, kept only while the generation is the latest
     */
    record Entry(long generation, String token, byte[] summary, byte[] body, byte[] departed) {}

    record Listed(String groupId, byte[] summary) {}

    record Page(List<Listed> items, boolean more) {}

    record Usage(long groups, long bytes) {}

    /**
     * The share of the budget, in percent, that all groups' latest generations may take after a write that makes them
     * larger. The share depends on the kind of write, so that a full store refuses new groups first, and a group that
     * it already has can still get through a deploy.
     */
    enum BudgetShare {
        NEW_GROUP(90),
        GROWTH(100),
        /** A few members more, as when a deploy starts new ones before it stops the old. */
        SURGE(150),
        /** The group gains no members or partitions. Longer ids and more triggers can still take more bytes. */
        TURNOVER(200);

        private final int percent;

        BudgetShare(int percent) {
            this.percent = percent;
        }

        long in(HistorySettings settings) {
            return settings.budgetBytes() * percent / 100;
        }
    }

    enum AppendResult {
        WRITTEN,
        /** The group's latest token was not the expected one. */
        STALE,
        FULL
    }

    /** Tells {@code beforeLoading} how many bytes are coming, so that it can make room or refuse. */
    Optional<Entry> find(String groupId, long generation, LongConsumer beforeLoading);

    /** The token of the group's latest generation, without loading the generation. */
    String token(String groupId);

    AppendResult append(String groupId, String expectedToken, Entry entry, BudgetShare room);

    /** Appends with a share that stays within the budget. */
    default AppendResult append(String groupId, String expectedToken, Entry entry) {
        return append(
                groupId,
                expectedToken,
                entry,
                expectedToken.equals(NO_TOKEN) ? BudgetShare.NEW_GROUP : BudgetShare.GROWTH);
    }

    /** Does nothing where the store takes no writes, since a replay must not fail for it. */
    void touch(String groupId);

    /** The latest generation of each group after an id, in the order of the ids' code points. */
    Page groups(String after, int limit);

    /** A group's generations below a number, newest first. Nothing if there is no such group. */
    Optional<Page> generations(String groupId, long below, int limit);

    /** Does nothing if there is no such group. */
    void delete(String groupId);

    Usage usage();
}
