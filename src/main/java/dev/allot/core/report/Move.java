package dev.allot.core.report;

/**
 * A partition that is moved or inherited.
 *
 * @param topic Its topic.
 * @param partition Its number.
 * @param from Its old owner.
 * @param to Its new owner.
 * @param reason The first of the following that holds. `owner-left` means that the old owner is gone, `unsubscribed`
 *     that it no longer reads the topic, `draining` that it is draining, and `over-cap` that it held more than its cap.
 *     `co-partitioned` means that it held only part of the partition's bundle, or reads only part of the set.
 *     `recomputed` means that the strategy does not look at owners, or does not say what it aims at. The next five are
 *     given only by a strategy that has that aim. With `load` the old owner ends with less load, with `balance` it ends
 *     with fewer partitions, with `topic-spread` its count of this topic comes nearer to the even share, and with
 *     `host` its host ends lighter. With `rack` the partition was cross-rack and no longer is. Under `weighted`, `balance` also needs the new owner to end with fewer than the old one had. Otherwise the reason is
 *     `chain`: the move makes room for another. More reasons may be added.
 */
public record Move(String topic, int partition, String from, String to, String reason) {}
