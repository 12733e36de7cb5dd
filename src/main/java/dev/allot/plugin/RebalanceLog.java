package dev.allot.plugin;

import static dev.allot.plugin.config.Log.LOGGER;
import static java.util.Objects.requireNonNullElse;

import java.util.Locale;
import java.util.stream.Collectors;

/** The lines that a leader or a broker logs for a rebalance: its figures and, if anything moves, what and why. */
final class RebalanceLog {
    static final String GROUP_CHANGED = "the group's members, subscriptions or partitions changed";

    private static final String VERSION =
            requireNonNullElse(RebalanceLog.class.getPackage().getImplementationVersion(), "unpackaged");

    private RebalanceLog() {}

    /** The cause completes the words "The rebalance began because". */
    static void write(String title, RebalanceOutcome outcome, int withheld, String cause, long startNanos) {
        LOGGER.info(
                "{}: members={} partitions={} moved={} withheld={} cross-rack={} peak={} ms={} version={}",
                title,
                outcome.members(),
                outcome.partitions(),
                outcome.moved(),
                withheld,
                outcome.crossRack(),
                figure(outcome.peak()),
                (System.nanoTime() - startNanos) / 1_000_000,
                VERSION);
        if (outcome.moved() > 0) {
            int unnamed = outcome.moved() - outcome.firstMoves().size();
            LOGGER.info(
                    "{}: The rebalance began because {}. It takes the busiest member from {} to {} times the mean load by moving {}{}.",
                    title,
                    cause,
                    figure(outcome.peakBefore()),
                    figure(outcome.peak()),
                    outcome.firstMoves().stream()
                            .map(move ->
                                    move.topic() + "-" + move.number() + " from " + move.from() + " to " + move.to())
                            .collect(Collectors.joining(", ")),
                    unnamed == 0 ? "" : " and " + unnamed + " more");
        }
    }

    private static String figure(double value) {
        return String.format(Locale.ROOT, "%.2f", value);
    }
}
