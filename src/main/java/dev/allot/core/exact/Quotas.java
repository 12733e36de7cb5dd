package dev.allot.core.exact;

/**
 * The counts that an assignment must reach. Cohorts and pools fall into <i>levels</i>, and a pool's partitions stay in
 * its level. Each member gets its quota, and any {@code spare} members of a level get one more.
 *
 * @param reluctance by member, or empty for none: where nothing else decides, the spares go to the lowest. Few distinct
 *     values keep the flow quick.
 */
public record Quotas(
        int[] levelOfPool, int[] levelOfCohort, int[] quotaOfMember, int[] spareOfLevel, int[] reluctance) {}
