package dev.allot.cluster.scale;

/**
 * How many replicas a group needs.
 *
 * @param replicas The number for an autoscaler.
 * @param members The consumers that so many replicas run.
 * @param reason Why, in the group's own figures.
 */
public record Replicas(int replicas, int members, String reason) {}
