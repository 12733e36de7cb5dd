package dev.allot.diagnose.advice;

import dev.allot.api.contract.Assignor;
import java.util.List;
import java.util.stream.Stream;

/** What to look into where no switch or scaling is the answer. None of it changes a running group without saying so. */
record InvestigationSteps(Situation situation) {

    List<Step> into(Stream<Cause> causes) {
        return causes.flatMap(this::instructions).distinct().map(Step::new).toList();
    }

    private Stream<String> instructions(Cause cause) {
        Words words = situation.words;
        if (Trouble.OF_THE_ASSIGNMENT.contains(cause.trouble)) {
            return Stream.concat(
                    cause.trouble == Trouble.UNEVEN_LOAD ? steering() : Stream.empty(),
                    Stream.of(unmendable(cause.trouble)));
        }
        String own = "do." + Words.code(cause);
        String first = words.say(Words.exist(own) ? own : "do." + cause.trouble.code());
        if (cause != Cause.SLOW_MEMBER) {
            return Stream.of(first);
        }
        return Stream.concat(
                Stream.of(first),
                situation.platform.kind() == Platform.Kind.JAVA
                        ? Stream.of(words.say("do.wrap-slow-member"))
                        : steering());
    }

    /** The broker's assignor knows no joins. */
    private Stream<String> steering() {
        Platform platform = situation.platform;
        boolean mayJoin = platform.assignor() == Assignor.RANGE
                && !Platform.joinable(situation.group).isEmpty();
        if (!platform.canBeSteered() || mayJoin || !situation.group.joins().isEmpty()) {
            return Stream.empty();
        }
        String how = platform.kind() != Platform.Kind.BROKER_SIDE
                ? "classic"
                : platform.assignor() == Assignor.ALLOT_WEIGHTED ? "ready" : "kip-848";
        return Stream.of(situation.words.say("steer.offer") + " " + situation.words.say("steer." + how));
    }

    private String unmendable(Trouble trouble) {
        Platform platform = situation.platform;
        Words words = situation.words;
        if (platform.isStreams()) {
            return words.say("stuck-with.streams");
        } else if (platform.kind() == Platform.Kind.FLEET) {
            return words.say("stuck-with.own-fleet");
        } else if (trouble == Trouble.UNEVEN_COUNTS
                && platform.dealsEvenly()
                && situation.group.cohorts().count() == 1) {
            return words.say("stuck-with.even-assignor");
        } else if (trouble == Trouble.UNEVEN_LOAD && platform.assignor() == Assignor.ALLOT_WEIGHTED) {
            return words.say("stuck-with.stale-weights");
        } else if (trouble == Trouble.UNEVEN_HOSTS) {
            return words.say("stuck-with.hosts");
        } else if (platform.cannotNameABrokersAssignor()) {
            return words.say("stuck-with.franz-go") + " " + words.say("stuck-with.no-plug-in");
        } else if (trouble == Trouble.CROSS_RACK && platform.offers().stream().noneMatch(Assignor::isOurs)) {
            return words.say("stuck-with.racks");
        } else if (platform.needsBrokerPlugIn() && !platform.brokerPlugins()) {
            return words.say("stuck-with.managed", trouble.code()) + " " + words.say("stuck-with.no-plug-in");
        }
        return words.say(situation.group.joins().isEmpty() ? "stuck-with.nothing" : "stuck-with.joins", trouble.code());
    }
}
