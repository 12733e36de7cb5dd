package dev.allot.core.exact;

/**
 * The partition counts that an assignment must reach. Cohorts and pools fall into {@link Levels levels}, and a pool's
 * partitions go only to members of its level. Each member gets its quota, and what is left over in a level is its
 * <i>spare</i> partitions. With 10 partitions and 3 members, each quota is 3 and there is 1 spare.
 *
 * @param spareCostOfMember what it costs to give each member a spare, or empty for no cost. It only breaks ties. Few
 *     distinct values keep the flow quick.
 * @param extraOfMember the most spares that each member may take, or empty for one each
 */
public record Quotas(
        int[] levelOfPool,
        int[] levelOfCohort,
        int[] quotaOfMember,
        int[] spareOfLevel,
        int[] spareCostOfMember,
        int[] extraOfMember) {
    int extra(int member) {
        return extraOfMember.length == 0 ? 1 : extraOfMember[member];
    }
}
