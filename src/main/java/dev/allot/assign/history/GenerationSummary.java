package dev.allot.assign.history;

import dev.allot.api.contract.Trigger;
import dev.allot.core.report.Metrics;
import java.time.Instant;
import java.util.List;

/**
 * A generation without its request and assignment.
 *
 * @param generation Its number, from 1.
 * @param createdAt When it was recorded.
 * @param strategy The strategy that made it.
 * @param metrics How good it was, and what it cost.
 * @param triggers What had changed.
 */
record GenerationSummary(
        long generation, Instant createdAt, String strategy, Metrics metrics, List<Trigger> triggers) {}
