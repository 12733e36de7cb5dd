package dev.allot.diagnose.advice;

/**
 * Each way to a finding, worst first. Its message is {@code found.NAME} among the {@link Words}, and its steps
 * {@code do.NAME}.
 */
enum Cause {
    RESTART_LOOP(Trouble.REBALANCING, Severity.CRITICAL),
    REBALANCING(Trouble.REBALANCING, Severity.WARNING),
    MEMBERS_CHANGED(Trouble.REBALANCING, Severity.WARNING),
    DEPLOY(Trouble.REBALANCING, Severity.INFO),
    NO_MEMBERS(Trouble.NO_MEMBERS, Severity.CRITICAL),
    LOST_MEMBERS(Trouble.NO_MEMBERS, Severity.CRITICAL),
    STOPPED_OR_RARE(Trouble.NO_MEMBERS, Severity.WARNING),
    VANISHED(Trouble.VANISHED, Severity.WARNING),
    OFFLINE(Trouble.OFFLINE_PARTITION, Severity.CRITICAL),
    UNREAD(Trouble.UNREAD_PARTITIONS, Severity.CRITICAL),
    NO_ROOM(Trouble.UNREAD_PARTITIONS, Severity.CRITICAL),
    UNKNOWN_TOPIC(Trouble.UNKNOWN_TOPIC, Severity.WARNING),
    BROKEN_RULE(Trouble.BROKEN_RULE, Severity.WARNING),
    PAST_END(Trouble.OFFSET_PAST_END, Severity.CRITICAL),
    OPEN_TRANSACTION(Trouble.OPEN_TRANSACTION, Severity.CRITICAL),
    NEAR_RETENTION(Trouble.NEAR_RETENTION, Severity.CRITICAL),
    STUCK(Trouble.STUCK_PARTITION, Severity.CRITICAL),
    SILENT_MEMBER(Trouble.SLOW_MEMBER, Severity.CRITICAL),
    SLOW_MEMBER(Trouble.SLOW_MEMBER, Severity.CRITICAL),
    TOO_HEAVY_TO_READ(Trouble.HEAVY_PARTITION, Severity.CRITICAL),
    ABOVE_FAIR_SHARE(Trouble.HEAVY_PARTITION, Severity.WARNING),
    HALT(Trouble.FALLING_BEHIND, Severity.CRITICAL),
    TOO_FEW_MEMBERS(Trouble.FALLING_BEHIND, Severity.CRITICAL),
    UNKNOWN_READERS_BEHIND(Trouble.FALLING_BEHIND, Severity.CRITICAL),
    NOT_COMMITTING(Trouble.NOT_COMMITTING, Severity.WARNING),
    DROPPED_TOPIC(Trouble.LEFT_TOPIC, Severity.WARNING),
    OVERLOADED_MEMBER(Trouble.UNEVEN_LOAD, Severity.CRITICAL),
    UNEVEN_LOAD(Trouble.UNEVEN_LOAD, Severity.WARNING),
    UNEVEN_BACKLOG(Trouble.UNEVEN_BACKLOG, Severity.WARNING),
    AWAITS_COMMIT(Trouble.UNCLEAR, Severity.WARNING),
    AWAITS_OWNER(Trouble.UNCLEAR, Severity.WARNING),
    PERHAPS_ABORTED(Trouble.UNCLEAR, Severity.WARNING),
    LEVEL_BACKLOG(Trouble.UNCLEAR, Severity.WARNING),
    LAG_IN_DOUBT(Trouble.UNCLEAR, Severity.WARNING),
    PERHAPS_A_BURST(Trouble.UNCLEAR, Severity.WARNING),
    UNMEASURED(Trouble.UNCLEAR, Severity.WARNING),
    SAME_READINGS(Trouble.UNCLEAR, Severity.WARNING),
    NEVER_COMMITTED(Trouble.UNCLEAR, Severity.WARNING),
    UNEVEN_COUNTS(Trouble.UNEVEN_COUNTS, Severity.WARNING),
    UNEVEN_TOPICS(Trouble.UNEVEN_TOPICS, Severity.INFO),
    UNEVEN_HOSTS(Trouble.UNEVEN_HOSTS, Severity.INFO),
    CROSS_RACK(Trouble.CROSS_RACK, Severity.INFO),
    IDLE_MEMBERS(Trouble.TOO_MANY_MEMBERS, Severity.INFO),
    BACKLOG(Trouble.BACKLOG, Severity.WARNING),
    BACKLOG_OF_ONE_KEY(Trouble.BACKLOG, Severity.WARNING),
    LONG_BACKLOG(Trouble.BACKLOG, Severity.WARNING),
    AWAITS_REBALANCE(Trouble.UNREAD_PARTITIONS, Severity.INFO),
    LEFT_TOPIC(Trouble.LEFT_TOPIC, Severity.INFO);

    enum Severity {
        /** Records go unread, or wait longer and longer. */
        CRITICAL,
        WARNING,
        INFO
    }

    final Trouble trouble;
    final Severity severity;

    Cause(Trouble trouble, Severity severity) {
        this.trouble = trouble;
        this.severity = severity;
    }

    /** Whether the other findings may be no more than its effects. */
    boolean needsALookFirst() {
        return switch (trouble) {
            case REBALANCING,
                    NO_MEMBERS,
                    VANISHED,
                    OFFLINE_PARTITION,
                    UNKNOWN_TOPIC,
                    OFFSET_PAST_END,
                    OPEN_TRANSACTION,
                    STUCK_PARTITION,
                    SLOW_MEMBER,
                    UNCLEAR -> true;
            case UNREAD_PARTITIONS -> this != AWAITS_REBALANCE;
            default -> this == HALT;
        };
    }
}
