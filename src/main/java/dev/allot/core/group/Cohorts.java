package dev.allot.core.group;

import dev.allot.core.Buckets;
import dev.allot.core.Cancellation;
import dev.allot.core.IntList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Who reads what. Members with the same subscription and limits form a <i>cohort</i>, so that work can follow the
 * number of distinct subscriptions and not members × topics. The arrays are shared: do not change them.
 */
public final class Cohorts {
    private record Limited(Subscription subscription, int cap, boolean draining) {}

    /** By cohort: one of its members. */
    private final List<Member> samples = new ArrayList<>();

    private final int[] cohortOfMember;
    private final int[][] membersOfCohort;
    private final int[][] topicsOfCohort;
    private final int[][] cohortsOfTopic;
    private final int[] subscriberCounts;
    private final boolean haveLimits;

    /** Works them out anew, as the manual's example of a strategy does. {@link Group#cohorts()} has them ready. */
    public Cohorts(Group group) {
        this(group.topics(), group.members());
    }

    Cohorts(Topics topics, List<Member> members) {
        Map<Object, Integer> indexes = new HashMap<>();
        cohortOfMember = new int[members.size()];
        for (int index = 0; index < cohortOfMember.length; index++) {
            Member member = members.get(index);
            Object kind = member.isLimited()
                    ? new Limited(member.subscription(), member.cap(), member.draining())
                    : member.subscription();
            Integer known = indexes.putIfAbsent(kind, samples.size());
            cohortOfMember[index] = known == null ? samples.size() : known;
            if (known == null) {
                samples.add(member);
            }
        }
        haveLimits = samples.stream().anyMatch(Member::isLimited);
        topicsOfCohort =
                samples.stream().map(member -> member.subscription().topics()).toArray(int[][]::new);
        membersOfCohort = Buckets.byKey(count(), cohortOfMember);
        cohortsOfTopic = Buckets.byKeys(topics.count(), topicsOfCohort);
        subscriberCounts = new int[cohortsOfTopic.length];
        for (int cohort = 0; cohort < count(); cohort++) {
            for (int topic : topicsOfCohort[cohort]) {
                subscriberCounts[topic] += membersOfCohort[cohort].length;
            }
        }
    }

    public int count() {
        return topicsOfCohort.length;
    }

    public int memberCount() {
        return cohortOfMember.length;
    }

    public int of(int member) {
        return cohortOfMember[member];
    }

    public int[] members(int cohort) {
        return membersOfCohort[cohort];
    }

    public int[] topics(int cohort) {
        return topicsOfCohort[cohort];
    }

    public int cap(int cohort) {
        return samples.get(cohort).cap();
    }

    public boolean isDraining(int cohort) {
        return samples.get(cohort).draining();
    }

    /** Whether any member is capped or draining. */
    public boolean haveLimits() {
        return haveLimits;
    }

    /** The cohorts that read a topic, ascending. */
    public int[] reading(int topic) {
        return cohortsOfTopic[topic];
    }

    public int subscriberCount(int topic) {
        return subscriberCounts[topic];
    }

    /** How many partitions have a subscriber. */
    public int partitionsRead(Topics topics) {
        return IntStream.range(0, topics.count())
                .filter(topic -> subscriberCount(topic) > 0)
                .map(topics::size)
                .sum();
    }

    /** All of a topic's subscribers, in the group's order. */
    public int[] subscribers(int topic) {
        return subscribers(topic, 0, subscriberCount(topic));
    }

    /** At most {@code limit} of a topic's subscribers, in the group's order from a member on and round to the start. */
    public int[] subscribers(int topic, int from, int limit) {
        Cancellation.check();
        int memberCount = cohortOfMember.length;
        IntList distances = new IntList();
        for (int cohort : cohortsOfTopic[topic]) {
            int[] members = membersOfCohort[cohort];
            int found = Arrays.binarySearch(members, from);
            int at = found >= 0 ? found : -found - 1;
            for (int i = Math.min(limit, members.length); i > 0; i--, at++) {
                distances.add(
                        at < members.length ? members[at] - from : members[at - members.length] + memberCount - from);
            }
        }
        int[] sorted = distances.toArray();
        Arrays.sort(sorted);
        int[] subscribers = new int[Math.min(limit, sorted.length)];
        for (int i = 0; i < subscribers.length; i++) {
            int member = from + sorted[i];
            subscribers[i] = member < memberCount ? member : member - memberCount;
        }
        return subscribers;
    }
}
