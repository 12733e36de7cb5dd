package dev.allot.diagnose.advice;

import dev.allot.api.contract.Records;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What to do about a group.
 *
 * @param action `keep`: change nothing. `switch`: use `strategy`. `scale`: run `members` consumers. `investigate`: no
 *     assignment will help, or more evidence is needed. `resume`: let the steering of a watched group go on.
 * @param headline The action in a few words.
 * @param strategy The strategy to switch to, which `scale` may need too. Otherwise the one that the group runs or else
 *     the best fit.
 * @param assignor The assignor that the steps lead to, as Kafka shows it. Those of our plug-in begin with `allot-`.
 * @param members With `scale`: how many consumers to run.
 * @param stop With `scale`: the members that can be stopped.
 * @param startLike With `scale`, where members read different topics: for each new one, a member that it should be
 *     like.
 * @param reasons Sentences with this group's own figures, and what acting on them costs.
 * @param steps In order, for this group's protocol and client. Each is safe on a running group, or says that it needs a
 *     full stop.
 * @param kafkaConfig The consumer settings of the first step that has any, as lines of a properties file. Absent where
 *     there are none, where the brokers must change first, or where `running` says too little.
 */
public record Recommendation(
        String action,
        String headline,
        String strategy,
        @Nullable String assignor,
        @Nullable Integer members,
        @Nullable List<String> stop,
        @Nullable List<String> startLike,
        List<String> reasons,
        List<Step> steps,
        @Nullable String kafkaConfig) {

    /** In place of advice that rests on findings which have not lasted, or on too few readings. */
    public Recommendation postponed() {
        Words words = new Words(null, false);
        return new Recommendation(
                "investigate",
                words.say("headline.wait"),
                strategy,
                null,
                null,
                null,
                null,
                List.of(words.say("why.not-lasted")),
                List.of(),
                null);
    }

    /** In place of advice on uneven load, for a group that is listed for steering. */
    public Recommendation leftToSteering(boolean isPaused) {
        Words words = new Words(null, false);
        return isPaused
                ? new Recommendation(
                        "resume",
                        words.say("headline.resume"),
                        strategy,
                        null,
                        null,
                        null,
                        null,
                        List.of(words.say("steer.paused")),
                        List.of(new Step(words.say("steer.resume"))),
                        null)
                : new Recommendation(
                        "investigate",
                        words.say("headline.steered"),
                        strategy,
                        null,
                        null,
                        null,
                        null,
                        List.of(words.say("steer.acting")),
                        List.of(),
                        null);
    }

    /** It says why the watch's other answers for the same group differ from it, if they do. */
    public Recommendation beside(@Nullable Integer scaleAnswer, int steeringMoves) {
        Words words = new Words(null, false);
        List<String> all = new ArrayList<>(reasons);
        if (members != null && scaleAnswer != null && !members.equals(scaleAnswer)) {
            all.add(words.say("scale.differs", scaleAnswer));
        }
        if (action.equals("switch") && steeringMoves > 0) {
            all.add(words.say("steer.would", steeringMoves));
        }
        return Records.with(this, "reasons", all);
    }
}
