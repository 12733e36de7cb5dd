package dev.allot.advice;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** What to look into where no switch or scaling is the answer. None of it changes a running group without saying so. */
final class Inquiries {
    private static final String AGAIN =
            "Take two readings a minute or more apart, and import them together: kafka-consumer-groups.sh --describe --group NAME, twice. A live import takes both with ?sampleMs=60000.";

    private Inquiries() {}

    static List<Step> into(Trouble trouble, Situation situation) {
        Stream<String> steps = switch (trouble) {
            case NO_MEMBERS ->
                Stream.of(
                        "If the group should be running, check that its consumers are up, and look in their logs for why they cannot join. If it was rebalancing, import it again once it is stable.");
            case UNREAD_PARTITIONS ->
                Stream.of(
                        "If the group is rebalancing, import it again once it is stable. If it no longer reads a topic, take that topic out of the request. Otherwise check the members' subscriptions, and their logs for authorization errors.");
            case STUCK_PARTITION ->
                Stream.of(
                        "Look in the log of the member that holds the partition for a record that fails again and again, a pause that is never resumed, or commits that fail. A thread dump shows a call that hangs. Moving the partition would only move the trouble.");
            case SLOW_MEMBER -> slowMember(situation.platform);
            case HEAVY_PARTITION ->
                Stream.of(
                        "Find which keys fill the partition, and have the producers spread them, or make their records cheaper to handle. More consumers cannot help with it, because one partition has one reader. A key that changes partition loses its order across the change.");
            case FALLING_BEHIND ->
                Stream.of(
                        Arrays.stream(situation.consumed).anyMatch(amount -> amount > 0)
                                ? "Make records cheaper to handle, or split the busy topics into more partitions and then add consumers. New partitions change which one a key goes to."
                                : "Check that the consumers poll and commit. If they commit rarely, or keep their offsets elsewhere, the readings cannot show their progress.");
            case BACKLOG -> Stream.of(AGAIN);
            case TOO_MANY_MEMBERS ->
                Stream.of(
                        "Check that the idle members subscribe to what they should. If so, they serve only as standbys.");
            default -> Stream.of(unmendable(trouble, situation));
        };
        return steps.map(Step::new).toList();
    }

    private static Stream<String> slowMember(Platform platform) {
        String check =
                "If that member restarted between the readings, find out why, and take two more. Otherwise compare its machine with the others: CPU throttling, garbage collection, quotas, and the calls that it makes. If the slowness moves with its partitions after a restart, their records cost more.";
        return platform.kind() != Platform.Kind.JAVA
                ? Stream.of(check)
                : Stream.of(
                        check,
                        "If it cannot be made faster, dev.allot.plugin.WeightedConsumerAssignor with SelfBalancing.wrap(consumer) measures each member's speed and gives a slow one less. The manual's page on self-balancing consumers has the steps.");
    }

    private static String unmendable(Trouble trouble, Situation situation) {
        Platform platform = situation.platform;
        if (platform.isStreams()) {
            return "Kafka Streams takes no assignor. Add instances or threads, or even out the keys.";
        } else if (trouble == Trouble.UNEVEN_COUNTS && new Cures(situation).runsAnEvenAssignor()) {
            return "The group's assignor shares equal subscriptions evenly, so its next rebalance should mend this. If it lasts, the members subscribe to different topics: say which in members[].topics, and compare again.";
        } else if (trouble == Trouble.UNEVEN_LOAD && platform.assignor() == Assignor.ALLOT_WEIGHTED) {
            return "The traffic has changed since the group's last rebalance. Restart one consumer to start another. In Java under the classic protocol, SelfBalancing.wrap(consumer) does that by itself when it falls behind.";
        } else if (trouble == Trouble.UNEVEN_HOSTS) {
            return "Only our assignors in Java consumers know of hosts. Without them, run a number of consumers that divides the partitions evenly, the same number on each host.";
        } else if (trouble == Trouble.CROSS_RACK && platform.offers().stream().noneMatch(Assignor::isOurs)) {
            return "See whether your version of the client has an assignor that knows racks, as kafka-go has RackAffinityGroupBalancer. Otherwise consumers that call assign() can follow the answer of /assignments.";
        }
        return "No assignor that this group can run mends %s%s, among the strategies that were compared. Consumers that call assign() can follow the answer of /assignments instead."
                .formatted(trouble.code(), situation.group.joins().isEmpty() ? "" : " and keeps its joins");
    }
}
