package dev.allot.history;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.allot.core.Budget;
import dev.allot.core.group.Holdings;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/**
 * Lets every worker of a large group poll its share. A generation is decoded once, by the first call that needs it.
 * Each later call only asks the store whether that is still the latest.
 */
@Component
class LatestAssignments {
    private static final int BYTES_PER_PARTITION = 8;
    private static final int BYTES_PER_NAME = 200;

    record Latest(String token, long generation, Holdings assignment, Map<String, Integer> holderById) {
        Optional<Map<String, List<Integer>>> shareOf(String memberId) {
            return Optional.ofNullable(holderById.get(memberId)).map(assignment::shareOf);
        }

        private int bytes() {
            return BYTES_PER_PARTITION * assignment.size()
                    + BYTES_PER_NAME
                            * (2 + holderById.size() + assignment.topicNames().size());
        }
    }

    private final HistoryStore store;
    private final History history;
    private final Cache<String, Latest> byGroup = Caffeine.newBuilder()
            .maximumWeight(Runtime.getRuntime().maxMemory() / 20)
            .weigher((String groupId, Latest latest) -> latest.bytes())
            .expireAfterAccess(Duration.ofMinutes(10))
            .build();

    LatestAssignments(HistoryStore store, History history) {
        this.store = store;
        this.history = history;
    }

    Optional<Latest> of(String groupId, Budget budget) {
        String token = store.token(groupId);
        return Optional.ofNullable(byGroup.asMap()
                .compute(
                        groupId,
                        (id, known) -> known != null && known.token.equals(token) ? known : load(groupId, budget)));
    }

    private @Nullable Latest load(String groupId, Budget budget) {
        return history.find(groupId, HistoryStore.LATEST, budget)
                .map(entry -> {
                    Holdings assignment =
                            StoredFormat.generation(groupId, entry).response().assignment();
                    Map<String, Integer> holderById = new HashMap<>();
                    assignment.holders().forEach(id -> holderById.put(id, holderById.size()));
                    return new Latest(entry.token(), entry.generation(), assignment, holderById);
                })
                .orElse(null);
    }
}
