package dev.allot.plugin.control;

/** One wrapped consumer, under the name {@code dev.allot:type=SelfBalancing,group=…,client-id=…}. */
public interface SelfBalancingMXBean {
    /** The share of its time that its records needed in the last window, from 0 to 1. */
    double getBusyShare();

    long getAsksMade();

    /** How often it had cause to ask and did not. A cause that lasts counts again every ten windows. */
    long getAsksHeldBack();

    /** How many partitions the last rebalance moved. Only the group's leader knows, and the others give NaN. */
    double getLastMoves();

    /** The busiest member's load after the last rebalance, as a multiple of the mean. NaN except on the leader. */
    double getLastPeak();

    /** {@code act} or {@code observe}. */
    String getMode();

    /** Holds until the consumer is closed. */
    void setMode(String mode);

    /** Asks for a rebalance at the next poll, in either mode and whatever the evidence. Tells whether it will. */
    String rebalanceNow();
}
