package dev.allot.diagnose.advice;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What to do about a group.
 *
 * @param action `keep`: change nothing. `switch`: use `strategy`. `scale`: run `members` consumers. `investigate`: no
 *     assignment will help, or more evidence is needed.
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
}
