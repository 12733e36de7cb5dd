package dev.allot.diagnose.advice;

import java.util.Set;

/** The kinds of finding, worst first. */
public enum Trouble {
    REBALANCING,
    NO_MEMBERS,
    VANISHED,
    OFFLINE_PARTITION,
    UNREAD_PARTITIONS,
    UNKNOWN_TOPIC,
    BROKEN_RULE,
    OFFSET_PAST_END,
    OPEN_TRANSACTION,
    NEAR_RETENTION,
    STUCK_PARTITION,
    SLOW_MEMBER,
    HEAVY_PARTITION,
    FALLING_BEHIND,
    NOT_COMMITTING,
    LEFT_TOPIC,
    UNEVEN_LOAD,
    UNEVEN_BACKLOG,
    UNCLEAR,
    UNEVEN_COUNTS,
    UNEVEN_TOPICS,
    UNEVEN_HOSTS,
    CROSS_RACK,
    TOO_MANY_MEMBERS,
    BACKLOG;

    /** Those that another assignment would mend. */
    static final Set<Trouble> OF_THE_ASSIGNMENT =
            Set.of(BROKEN_RULE, UNEVEN_LOAD, UNEVEN_COUNTS, UNEVEN_TOPICS, UNEVEN_HOSTS, CROSS_RACK);

    private final String code = Words.code(this);

    public String code() {
        return code;
    }
}
