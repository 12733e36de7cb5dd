package dev.allot.cluster.steer;

/**
 * A partition that changes hands.
 *
 * @param topic Its topic.
 * @param partition Its number.
 * @param from The member that gives it up.
 * @param to The member that gets it.
 */
public record SteeringMove(String topic, int partition, String from, String to) {}
