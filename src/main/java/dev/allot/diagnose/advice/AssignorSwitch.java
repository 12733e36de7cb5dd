package dev.allot.diagnose.advice;

import static java.util.Objects.requireNonNullElse;

import dev.allot.api.contract.Assignor;
import dev.allot.core.group.Group;
import dev.allot.core.report.Warning;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The steps that take a running group from its assignor to another.
 *
 * <p>At every moment, a classic group needs an assignor that all its members list. A consumer that shares none with the
 * others is refused, and fails. So a first rolling restart adds the new assignor, and a second removes the old one. The
 * same two rolls take a group from eager to cooperative rebalancing (KIP-429). Under KIP-848 the broker assigns, and
 * one roll is enough.
 */
final class AssignorSwitch {
    private static final String REMOTE = "group.remote.assignor";

    final List<Step> steps = new ArrayList<>();

    /** What the switch itself costs. */
    final List<String> costs = new ArrayList<>();

    @Nullable
    String kafkaConfig;

    private final Group group;
    private final Platform platform;
    private final Words words;
    private final Assignor target;

    AssignorSwitch(Situation situation, Assignor target, List<Trouble> troubles) {
        group = situation.group;
        platform = situation.platform;
        words = situation.words;
        this.target = target;
        if (platform.kind() == Platform.Kind.OWN_WORKERS) {
            step("do.follow-plan", target.strategy);
            return;
        }
        Predicate<Trouble> mends = trouble -> situation
                .cures
                .prospect(target)
                .filter(then -> !then.troubles().contains(trouble))
                .isPresent();
        checkJoins();
        if (troubles.contains(Trouble.UNEVEN_HOSTS) && mends.test(Trouble.UNEVEN_HOSTS) && target.isOurs()) {
            step("roll.check-hosts");
        }
        if (group.racks().matter() && mends.test(Trouble.CROSS_RACK)) {
            step(target.isOurs() ? "roll.check-racks" : "roll.check-racks-and-version");
        }
        Assignor running = platform.assignor();
        if (platform.kind() == Platform.Kind.BROKER_SIDE) {
            brokerSide();
        } else if (running == null || platform.kind() == Platform.Kind.UNKNOWN) {
            askWhatRuns();
        } else if (platform.kind() == Platform.Kind.LIBRDKAFKA && target.isOurs()) {
            toKip848(running);
        } else if (!running.isEager() && target.isEager()) {
            fullStop(words.say("roll.because-back-to-eager"));
        } else if (platform.kind() == Platform.Kind.LIBRDKAFKA && running.isEager() != target.isEager()) {
            fullStop(words.say("roll.because-no-mix"));
        } else {
            twoRolls(running);
        }
    }

    private void step(String key, Object... values) {
        steps.add(new Step(words.say(key, values)));
    }

    private void checkJoins() {
        List<String> joined = group.joins().stream().flatMap(List::stream).toList();
        if (platform.assignor() == null || platform.assignor() == Assignor.RANGE) {
            Platform.joinable(group).stream()
                    .filter(set -> !joined.containsAll(set))
                    .findFirst()
                    .ifPresent(set -> step("roll.check-joins", Warning.list(set.stream(), set.size()), target.label));
        }
    }

    private void askWhatRuns() {
        step(platform.assignor() == null ? "roll.which-assignor" : "roll.which-client");
        if (platform.assignor() == null || platform.assignor().isEager()) {
            costs.add(words.say("cost.if-eager", partitions()));
        }
    }

    private void twoRolls(Assignor running) {
        Platform.Kind kind = platform.kind();
        if (running.isEager() && !target.isEager()) {
            step(kind == Platform.Kind.CONNECT ? "roll.cooperative-connect" : "roll.cooperative");
        }
        if (target.isOurs()) {
            step(kind == Platform.Kind.CONNECT ? "roll.install-in-connect" : "roll.install");
        }
        if (Words.exist("roll.prepare." + Words.code(kind))) {
            step("roll.prepare." + Words.code(kind));
        }
        if (target == Assignor.ALLOT_WEIGHTED && group.hasCapacities()) {
            step("roll.capacities");
        }
        String apply = words.say(kind == Platform.Kind.CONNECT ? "roll.by-reconfiguring" : "roll.by-restarting");
        Map<String, String> first = listing(target, running);
        steps.add(new Step(words.say("roll.first", target.label, running.label, apply), first));
        steps.add(new Step(words.say("roll.second", target.label, apply), listing(target)));
        if (target.isOurs() && requireNonNullElse(group.options().maxMoves(), 0) > 0) {
            step("roll.move-cap");
        }
        boolean isInProperties =
                kind == Platform.Kind.JAVA || kind == Platform.Kind.CONNECT || kind == Platform.Kind.LIBRDKAFKA;
        kafkaConfig = isInProperties ? ClientSettings.asProperties(first) : null;
        costOfRolls(2, running.isEager() || target.isEager());
    }

    private Map<String, String> listing(Assignor... assignors) {
        return new ClientSettings(platform, group).listing(List.of(assignors));
    }

    /** librdkafka cannot load our assignors, so the broker must. */
    private void toKip848(Assignor running) {
        installInBrokers();
        Map<String, String> settings = new TreeMap<>(Map.of("group.protocol", "consumer", REMOTE, target.label));
        if (running.isEager()) {
            steps.add(new Step(words.say("roll.to-kip-848", words.say("roll.by-restarting")), settings));
            costOfRolls(1, true);
        } else {
            stop(words.say("roll.because-no-conversion", running.label));
            steps.add(new Step(words.say("roll.to-kip-848", words.say("roll.by-starting")), settings));
        }
        rebalanceOnceMeasured();
    }

    private void fullStop(String why) {
        stop(why);
        steps.add(
                new Step(words.say(target.isEager() ? "roll.start-eager" : "roll.start-cooperative"), listing(target)));
        if (target.isEager()) {
            costs.add(words.say("cost.eager-from-now"));
        }
    }

    private void stop(String why) {
        step("roll.stop", why);
        costs.add(words.say("cost.stop", partitions()));
    }

    private void brokerSide() {
        if (target.isOurs()) {
            installInBrokers();
        }
        Map<String, String> settings = new ClientSettings(platform, group).prefixed(Map.of(REMOTE, target.label));
        boolean fixed = group.members().stream().anyMatch(member -> member.instanceId() != null);
        steps.add(new Step(words.say("roll.remote") + (fixed ? " " + words.say("roll.remote-static") : ""), settings));
        kafkaConfig = target.isOurs() ? null : ClientSettings.asProperties(settings);
        costOfRolls(1, false);
        rebalanceOnceMeasured();
    }

    private void rebalanceOnceMeasured() {
        if (target == Assignor.ALLOT_WEIGHTED) {
            step("roll.once-measured");
            costs.add(words.say("cost.steer-later"));
        }
    }

    private void installInBrokers() {
        steps.add(new Step(
                words.say("roll.install-in-brokers"),
                Map.of("group.consumer.assignors", "uniform,range," + target.brokerClass())));
        costs.add(words.say("cost.managed") + " " + words.say("stuck-with.no-plug-in"));
    }

    private void costOfRolls(int rolls, boolean eager) {
        costs.add(words.say("cost.rolls", rolls, group.memberCount()));
        // Static members (KIP-345) restart without a rebalance, unless they change protocol.
        boolean keepsProtocol = platform.kind() != Platform.Kind.LIBRDKAFKA || !target.isOurs();
        if (keepsProtocol && group.members().stream().allMatch(member -> member.instanceId() != null)) {
            costs.add(words.say("cost.static") + (eager ? " " + words.say("cost.static-eager", partitions()) : ""));
        } else {
            costs.add(eager ? words.say("cost.eager", partitions()) : words.say("cost.cooperative"));
        }
    }

    private long partitions() {
        return group.cohorts().partitionsRead(group.topics());
    }
}
