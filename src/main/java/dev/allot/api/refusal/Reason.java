package dev.allot.api.refusal;

import java.util.List;

/** Why a request can be refused. */
public enum Reason {
    INVALID_REQUEST,
    NOT_FOUND,
    GENERATION_CONFLICT,
    CONFLICT,
    LIMIT_EXCEEDED,
    STRATEGY_FAILED,
    BUSY,
    OUT_OF_TIME,
    HISTORY_UNAVAILABLE,
    CLUSTER_UNAVAILABLE,
    HISTORY_FULL;

    public Refusal refusal(String detail) {
        return new Refusal(this, detail, List.of(), null, null);
    }
}
