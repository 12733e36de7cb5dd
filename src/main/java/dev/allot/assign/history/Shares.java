package dev.allot.assign.history;

import dev.allot.core.group.Holdings;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A generation's assignment, ready for each of its members to ask for its own share. */
record Shares(long generation, Holdings assignment, Map<String, Integer> holderById) {
    private static final int BYTES_PER_PARTITION = 8;
    private static final int BYTES_PER_NAME = 120;

    static Shares of(long generation, Holdings assignment) {
        Map<String, Integer> holderById = new HashMap<>();
        assignment.holders().forEach(id -> holderById.put(id, holderById.size()));
        return new Shares(generation, assignment, holderById);
    }

    Optional<Map<String, List<Integer>>> of(String memberId) {
        return Optional.ofNullable(holderById.get(memberId)).map(assignment::shareOf);
    }

    /** An estimate of the memory that it holds. */
    long bytes() {
        return (long) BYTES_PER_PARTITION * assignment.size()
                + BYTES_PER_NAME
                        * (8L + holderById.size() + assignment.topicNames().size());
    }
}
