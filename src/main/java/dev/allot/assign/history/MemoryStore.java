package dev.allot.assign.history;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.time.Clock;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.LongConsumer;

/** The default store. It lasts as long as the process. */
final class MemoryStore implements HistoryStore {
    private static final Comparator<String> BY_CODE_POINT =
            (a, b) -> Arrays.compareUnsigned(a.getBytes(UTF_8), b.getBytes(UTF_8));

    /** One group's generations. They are consecutive, since the oldest goes first. */
    private static final class Chain {
        final String groupId;
        final TreeMap<Long, Entry> entries = new TreeMap<>();

        Chain(String groupId) {
            this.groupId = groupId;
        }

        Entry latest() {
            return entries.lastEntry().getValue();
        }
    }

    private record Superseded(Chain chain, long generation) {}

    private final HistorySettings settings;
    private final Clock clock;
    private final TreeMap<String, Chain> chains = new TreeMap<>(BY_CODE_POINT);

    /** Longest idle first. */
    private final Map<String, Long> lastUsed = new LinkedHashMap<>();

    /** In the order they are to be dropped. */
    private final Set<Superseded> superseded = new LinkedHashSet<>();

    private long bytes;
    private long latestBytes;

    MemoryStore(HistorySettings settings, Clock clock) {
        this.settings = settings;
        this.clock = clock;
    }

    @Override
    public Optional<Entry> find(String groupId, long generation, LongConsumer beforeLoading) {
        Optional<Entry> entry = find(groupId, generation);
        // Outside the lock, since it may wait.
        entry.ifPresent(found -> beforeLoading.accept(size(groupId, found)));
        return entry;
    }

    private synchronized Optional<Entry> find(String groupId, long generation) {
        return chain(groupId).map(chain -> generation == LATEST ? chain.latest() : chain.entries.get(generation));
    }

    @Override
    public String token(String groupId) {
        return find(groupId, LATEST).map(Entry::token).orElse(NO_TOKEN);
    }

    @Override
    public synchronized AppendResult append(String groupId, String expectedToken, Entry entry, BudgetShare room) {
        Entry last = chain(groupId).map(Chain::latest).orElse(null);
        if (!expectedToken.equals(last == null ? NO_TOKEN : last.token())) {
            return AppendResult.STALE;
        }
        long growth = size(groupId, entry) - (last == null ? 0 : size(groupId, last));
        if (growth > 0 && latestBytes + growth > room.in(settings)) {
            return AppendResult.FULL;
        }
        latestBytes += growth;
        bytes += growth;
        Chain chain = chains.computeIfAbsent(groupId, Chain::new);
        chain.entries.put(entry.generation(), entry);
        if (last != null) {
            Entry old = new Entry(last.generation(), NO_TOKEN, last.summary(), last.body(), new byte[0]);
            chain.entries.put(old.generation(), old);
            superseded.add(new Superseded(chain, old.generation()));
            bytes += size(groupId, old);
        }
        markUsed(chain);
        dropSupersededToFit();
        return AppendResult.WRITTEN;
    }

    private void dropSupersededToFit() {
        for (Iterator<Superseded> oldest = superseded.iterator();
                bytes > settings.budgetBytes() && oldest.hasNext();
                oldest.remove()) {
            Superseded next = oldest.next();
            bytes -= size(next.chain.groupId, requireNonNull(next.chain.entries.remove(next.generation)));
        }
    }

    @Override
    public synchronized void touch(String groupId) {
        chain(groupId).ifPresent(this::markUsed);
    }

    private void markUsed(Chain chain) {
        lastUsed.remove(chain.groupId);
        lastUsed.put(chain.groupId, clock.millis());
    }

    @Override
    public synchronized Page groups(String after, int limit) {
        expire();
        return page(
                chains.tailMap(after, false).values().iterator(),
                chain -> new Listed(chain.groupId, chain.latest().summary()),
                limit);
    }

    @Override
    public synchronized Optional<Page> generations(String groupId, long below, int limit) {
        return chain(groupId)
                .map(chain -> page(
                        chain.entries
                                .headMap(below, false)
                                .descendingMap()
                                .values()
                                .iterator(),
                        entry -> new Listed(groupId, entry.summary()),
                        limit));
    }

    private static <T> Page page(Iterator<T> all, Function<T, Listed> lister, int limit) {
        List<Listed> items = new ArrayList<>();
        for (long size = 0; all.hasNext() && items.size() < limit && size < PAGE_BYTES; ) {
            Listed item = lister.apply(all.next());
            items.add(item);
            size += item.summary().length;
        }
        return new Page(items, all.hasNext());
    }

    @Override
    public synchronized void delete(String groupId) {
        Chain chain = chains.remove(groupId);
        if (chain != null) {
            lastUsed.remove(groupId);
            latestBytes -= size(groupId, chain.latest());
            chain.entries.forEach((generation, entry) -> {
                bytes -= size(groupId, entry);
                superseded.remove(new Superseded(chain, generation));
            });
        }
    }

    @Override
    public synchronized Usage usage() {
        expire();
        return new Usage(chains.size(), bytes);
    }

    private Optional<Chain> chain(String groupId) {
        expire();
        return Optional.ofNullable(chains.get(groupId));
    }

    private void expire() {
        long cutoff = settings.expiredBefore(clock.millis());
        while (!lastUsed.isEmpty() && lastUsed.values().iterator().next() < cutoff) {
            delete(lastUsed.keySet().iterator().next());
        }
    }

    private static long size(String groupId, Entry entry) {
        return (long) OVERHEAD
                + groupId.getBytes(UTF_8).length
                + entry.summary().length
                + entry.body().length
                + entry.departed().length;
    }
}
