package dev.allot.assign.fleet;

/** The rules that safety rests on. The model can break each from outside, to show that it would notice. */
enum Rule {
    WAIT_AFTER_A_RESTART,
    NOTICE_LOST_WRITES,
    RECORD_WHAT_IS_RENEWED,
    REFUSE_OLD_HEARTBEATS,
    ALLOW_FOR_DRIFT,
    CLAIM_UNTIL_STOPPED,
    COUNT_THE_LEASE_FROM_SENDING,
    USE_ONLY_THE_LATEST_ANSWER,
    VOID_AN_ANSWER_AFTER_THE_LEASE,
    STOP_WHEN_THE_LEASE_ENDS
}
