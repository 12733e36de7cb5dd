package dev.allot.api.contract;

import java.util.Locale;

/** What an import can see of a partition, beside its figures. */
public enum Condition {
    /** It has a reader and records, but no committed offset. */
    NOT_COMMITTED,
    /** Its committed offset lies well past the end of its log. */
    PAST_END,
    OFFLINE,
    /** Its reader waits at the last stable offset. */
    OPEN_TRANSACTION,
    /** Its committed offset lies before the start of its log, or close to it. */
    NEAR_RETENTION,
    /** Records have waited in it for far longer than is usual for the group, and nothing explains that. */
    STANDING_STILL,
    /** The same, except that what waits could be one aborted transaction. */
    PERHAPS_ABORTED,
    /** An offset of it went back between the readings, or its log end is missing. */
    UNMEASURED,
    /** The paste has no row for it. */
    NOT_SHOWN,
    /** It has had nearly all the records ever written to its topic. */
    MOST_WRITTEN;

    public String code() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
