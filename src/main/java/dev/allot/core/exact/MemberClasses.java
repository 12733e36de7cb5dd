package dev.allot.core.exact;

import dev.allot.core.Buckets;
import dev.allot.core.IntList;
import dev.allot.core.group.Cohorts;
import dev.allot.core.group.Group;
import java.util.Arrays;
import java.util.BitSet;

/**
 * A <i>member class</i> is the members that have the same cohort and the same rack. A partition that is new to them
 * costs the same on each, so the flow reaches them all through one node.
 */
final class MemberClasses {
    private final int[][] membersOfMemberClass;
    private final int[][] memberClassesOfCohort;

    /** @param separate members that must each have a class to themselves */
    MemberClasses(Group group, BitSet separate) {
        Cohorts cohorts = group.cohorts();
        int[] memberClassOfMember = new int[group.memberCount()];
        IntList cohortOfMemberClass = new IntList();
        // By rack plus one: its latest member class.
        int[] memberClassOfRack = new int[group.racks().count() + 1];
        Arrays.fill(memberClassOfRack, -1);
        for (int cohort = 0; cohort < cohorts.count(); cohort++) {
            int firstMemberClass = cohortOfMemberClass.size();
            for (int member : cohorts.members(cohort)) {
                int rack = group.racks().rackOf(member) + 1;
                if (separate.get(member)) {
                    memberClassOfMember[member] = cohortOfMemberClass.size();
                    cohortOfMemberClass.add(cohort);
                    continue;
                }
                if (memberClassOfRack[rack] < firstMemberClass) {
                    memberClassOfRack[rack] = cohortOfMemberClass.size();
                    cohortOfMemberClass.add(cohort);
                }
                memberClassOfMember[member] = memberClassOfRack[rack];
            }
        }
        membersOfMemberClass = Buckets.byKey(cohortOfMemberClass.size(), memberClassOfMember);
        memberClassesOfCohort = Buckets.byKey(cohorts.count(), cohortOfMemberClass.toArray());
    }

    int count() {
        return membersOfMemberClass.length;
    }

    int[] ofCohort(int cohort) {
        return memberClassesOfCohort[cohort];
    }

    int[] members(int memberClass) {
        return membersOfMemberClass[memberClass];
    }
}
