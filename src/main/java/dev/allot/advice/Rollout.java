package dev.allot.advice;

import dev.allot.core.group.Group;
import dev.allot.core.report.Metrics;
import dev.allot.core.report.Warning;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The steps from a group's assignor to another. A classic group needs an assignor that all its members list at every
 * moment, and a consumer that shares none dies. So the new one is first added, and the old one removed in a second roll.
 */
final class Rollout {
    private static final String LIST = "partition.assignment.strategy";
    private static final String REMOTE = "group.remote.assignor";
    private static final String ROLL = "restart the consumers, one or a few at a time";

    private final Group group;
    private final Platform platform;
    private final Assignor target;
    final List<Step> steps = new ArrayList<>();
    /** What the switch itself costs. */
    final List<String> costs = new ArrayList<>();

    @Nullable
    String kafkaConfig;

    Rollout(Situation situation, Assignor target) {
        group = situation.group;
        platform = situation.platform;
        this.target = target;
        checkJoins();
        if (platform.kind() != Platform.Kind.OWN_WORKERS
                && situation.result(target.strategy).map(Metrics::locality).isPresent()
                && new Cures(situation).mends(target, Trouble.CROSS_RACK)) {
            steps.add(new Step(
                    "Check that each consumer names its rack in client.rack. %s To fetch from a replica that is not the leader, the brokers need replica.selector.class=org.apache.kafka.common.replica.RackAwareReplicaSelector."
                            .formatted(
                                    target.isOurs()
                                            ? "Without it no assignor knows the rack."
                                            : "%s heeds it from kafka-clients 3.5 and librdkafka 2.2 on."
                                                    .formatted(target.label))));
        }
        Assignor running = platform.assignor();
        if (platform.kind() == Platform.Kind.OWN_WORKERS) {
            steps.add(new Step(
                    "No assignor in Kafka knows caps or draining. Post the group to /assignments with the strategy %s, and have your workers follow its plan."
                            .formatted(target.strategy)));
        } else if (platform.kind() == Platform.Kind.BROKER_SIDE) {
            brokerSide();
        } else if (running == null || platform.kind() == Platform.Kind.UNKNOWN) {
            askWhatRuns();
        } else if (platform.kind() == Platform.Kind.LIBRDKAFKA && target.isOurs()) {
            toKip848(running);
        } else if (!running.isEager() && target.isEager()) {
            fullStop("a group cannot go back from a cooperative assignor to an eager one while it runs");
        } else if (platform.kind() == Platform.Kind.LIBRDKAFKA && running.isEager() != target.isEager()) {
            fullStop("librdkafka cannot mix eager and cooperative assignors in one group");
        } else {
            twoRolls(running);
        }
    }

    private void checkJoins() {
        List<String> joined = group.joins().stream().flatMap(List::stream).toList();
        if (platform.assignor() == null || platform.assignor() == Assignor.RANGE) {
            Platform.joinable(group).stream()
                    .filter(set -> !joined.containsAll(set))
                    .findFirst()
                    .ifPresent(set -> steps.add(new Step(
                            "First check whether the consumers join any of %s by key. Range gives a member the same partition numbers of each, and %s does not. If they do, stop here: list those topics under coPartitioned, and compare again."
                                    .formatted(Warning.list(set.stream(), set.size()), target.label))));
        }
    }

    private void askWhatRuns() {
        steps.add(
                new Step(
                        "The safe way to switch depends on what the group runs, and a wrong setting stops consumers. "
                                + (platform.assignor() == null
                                        ? "Import the output of kafka-consumer-groups.sh --describe --state with the rest, or set running.assignor yourself. "
                                        : "")
                                + "Make sure that running.protocol is classic or consumer, and that running.client is java, librdkafka (for its wrappers too), sarama, franz-go, kafka-go or kafkajs. Then compare again."));
        if (platform.assignor() == null || platform.assignor().isEager()) {
            costs.add(
                    "If the group runs an eager assignor such as range, the switch itself may move any of its %s once."
                            .formatted(partitions()));
        }
    }

    private void twoRolls(Assignor running) {
        if (running.isEager() && !target.isEager()) {
            steps.add(
                    new Step(
                            "Rebalances will become cooperative. If you have a rebalance listener, make sure that it expects to hear only of the partitions that move."));
        }
        String prepare = target.isOurs()
                ? "Put allot-kafka-assignor.jar on the consumers' class path; it needs Java 17 and kafka-clients 3.4 or later. Then list"
                : platform.kind() == Platform.Kind.SARAMA
                        ? "Remove Consumer.Group.Rebalance.Strategy if it is set, since it overrides the list. Then list"
                        : "List";
        Map<String, String> first = listing(target, running);
        steps.add(new Step(
                "%s %s before %s, and %s. The group has switched by the time that all of them have it.%s"
                        .formatted(prepare, target.label, running.label, ROLL, capacities()),
                first));
        steps.add(new Step(
                "When that roll is over and --describe --state shows %s, list it alone, and again %s.%s"
                        .formatted(target.label, ROLL, moveCap()),
                listing(target)));
        kafkaConfig = platform.kind() == Platform.Kind.JAVA || platform.kind() == Platform.Kind.LIBRDKAFKA
                ? properties(first)
                : null;
        costOfRolls(2, running.isEager() || target.isEager());
    }

    private String moveCap() {
        return target.isOurs() && Objects.requireNonNullElse(group.options().maxMoves(), 0) > 0
                ? " allot.max.moves holds only from then on, and only if the consumers are wrapped with SelfBalancing.wrap."
                : "";
    }

    private String capacities() {
        return target == Assignor.ALLOT_WEIGHTED && group.hasCapacities()
                ? " Give each consumer its capacity as allot.capacity."
                : "";
    }

    private Map<String, String> listing(Assignor... assignors) {
        Function<Function<Assignor, String>, String> each =
                name -> Stream.of(assignors).map(name).collect(Collectors.joining(","));
        Map<String, String> settings = new LinkedHashMap<>();
        switch (platform.kind()) {
            case SARAMA ->
                settings.put(
                        "Consumer.Group.Rebalance.GroupStrategies",
                        "[]sarama.BalanceStrategy{"
                                + each.apply(assignor -> "sarama.NewBalanceStrategy" + assignor.stem + "()") + "}");
            case FRANZ_GO ->
                settings.put("kgo.Balancers", each.apply(assignor -> "kgo." + assignor.stem + "Balancer()"));
            case LIBRDKAFKA -> settings.put(LIST, each.apply(assignor -> assignor.label));
            default -> settings.put(LIST, each.apply(Assignor::consumerClass));
        }
        if (target.isOurs() && !group.joins().isEmpty()) {
            settings.put(
                    "allot.co.partitioned",
                    group.joins().stream()
                            .map(set -> String.join("+", set))
                            .sorted()
                            .collect(Collectors.joining(",")));
        }
        if (target == Assignor.ALLOT_WEIGHTED && group.options().tolerance() != null) {
            settings.put("allot.tolerance", group.options().tolerance().toString());
        }
        if (target.isOurs() && group.options().maxMoves() != null) {
            settings.put("allot.max.moves", group.options().maxMoves().toString());
        }
        return settings;
    }

    /** librdkafka cannot load our assignors, so the broker must. */
    private void toKip848(Assignor running) {
        installInBrokers();
        String move =
                "Move the group to the KIP-848 protocol, under which the broker assigns for clients in any language. With librdkafka 2.12 or later, remove partition.assignment.strategy, session.timeout.ms, heartbeat.interval.ms and group.protocol.type, and make rebalance callbacks assign incrementally. Then set these, and ";
        Map<String, String> settings = new TreeMap<>(Map.of("group.protocol", "consumer", REMOTE, target.label));
        if (running.isEager()) {
            steps.add(new Step(move + ROLL + ".", settings));
            costOfRolls(1, true);
        } else {
            stop("brokers refuse to convert a running group that uses librdkafka's " + running.label);
            steps.add(new Step(move + "start the consumers again.", settings));
        }
        rebalanceOnceMeasured();
    }

    private void fullStop(String why) {
        stop(why);
        steps.add(new Step(
                "Set this, and start them again. From now on a rebalance callback deals with %s."
                        .formatted(
                                target.isEager()
                                        ? "all of a consumer's partitions each time"
                                        : "only the partitions that move, and must assign incrementally"),
                listing(target)));
        if (target.isEager()) {
            costs.add("From then on every rebalance pauses all partitions, where today it pauses those that move.");
        }
    }

    private void stop(String why) {
        steps.add(new Step(
                "This needs a full stop, because %s. Stop all the consumers, and wait until --describe --state shows no members."
                        .formatted(why)));
        costs.add("Nothing is read during the stop, and any of the %s may move.".formatted(partitions()));
    }

    private void brokerSide() {
        if (target.isOurs()) {
            installInBrokers();
        }
        Map<String, String> settings = Map.of(REMOTE, target.label);
        boolean fixed = group.members().stream().anyMatch(member -> member.instanceId() != null);
        steps.add(new Step(
                "Set this on the consumers, in any language, and %s. The group switches once most of those that name an assignor name this one.%s"
                        .formatted(
                                ROLL,
                                fixed
                                        ? " Brokers before Kafka 4.4 may not see that change in static members: there the group switches at its next rebalance, such as when you add a consumer."
                                        : ""),
                settings));
        kafkaConfig = target.isOurs() ? null : properties(settings);
        costOfRolls(1, false);
        rebalanceOnceMeasured();
    }

    private void rebalanceOnceMeasured() {
        if (target == Assignor.ALLOT_WEIGHTED) {
            steps.add(
                    new Step(
                            "The broker begins to measure the traffic only when the group has switched. So wait for half a minute, then add one consumer, and stop it again once it has partitions. That makes the broker assign by load."));
        }
    }

    private void installInBrokers() {
        steps.add(new Step(
                "Put allot-kafka-assignor.jar in libs/ on every broker (Kafka 4.0 or later). Add its class to the end of this broker setting, keeping what you list there now, and restart the brokers one at a time. No group changes yet.",
                Map.of("group.consumer.assignors", "uniform,range," + target.brokerClass())));
    }

    private void costOfRolls(int rolls, boolean eager) {
        String restarts = "The switch takes %s of %s. "
                .formatted(Words.plural(rolls, "rolling restart"), Words.plural(group.memberCount(), "consumer"));
        String anyMayMove = " Any of those may move: the preview's moves do not count that.";
        // A change of protocol rebalances static members too.
        boolean keepsProtocol = platform.kind() != Platform.Kind.LIBRDKAFKA || !target.isOurs();
        if (keepsProtocol && group.members().stream().allMatch(member -> member.instanceId() != null)) {
            costs.add(restarts
                    + "They are static, so one that is back within the session timeout keeps its partitions, which wait for it."
                    + (eager
                            ? " The change of assignor pauses all %s once.".formatted(partitions()) + anyMayMove
                            : ""));
        } else if (eager) {
            costs.add(restarts
                    + "While consumers list an eager assignor, every stop and every start pauses all that they hold, at first all %s."
                            .formatted(partitions())
                    + anyMayMove);
        } else {
            costs.add(restarts + "Each restart hands that consumer's partitions on, beside the moves of the preview.");
        }
    }

    private String partitions() {
        return Words.plural(group.cohorts().partitionsRead(group.topics()), "partition");
    }

    /** A backslash in a topic's name would begin an escape. */
    private static String properties(Map<String, String> settings) {
        return settings.entrySet().stream()
                .map(setting -> setting.getKey() + "=" + setting.getValue().replace("\\", "\\\\"))
                .collect(Collectors.joining("\n"));
    }
}
