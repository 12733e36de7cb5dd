package dev.allot.api.limits;

import dev.allot.api.refusal.Refusal;
import java.util.Locale;
import java.util.function.ToLongFunction;

/** Everything in a request that can grow, and the setting that bounds it. */
@SuppressWarnings("ImmutableEnumChecker") // The functions hold no state.
public enum Limit {
    BODY("body", limits -> limits.body().toBytes(), "bytes in its body"),
    MEMBERS("members", Limits::members, "members"),
    GROUPS("members", Limits::members, "groups"),
    HOLDERS("members", limits -> 2L * limits.members(), "members in its previous state, twice the most members"),
    TOPICS("topics", Limits::topics, "topics"),
    ITEMS("topics", Limits::topics, "items"),
    TOPIC_NAMES(
            "topics",
            limits -> 2L * limits.topics(),
            "topic names in its subscriptions or its previous state, twice the most topics"),
    PARTITIONS("partitions", Limits::partitions, "partitions"),
    CLAIMS("claims", Limits::claims, "claims in its previous state"),
    SUBSCRIPTIONS(
            "subscriptions", Limits::subscriptions, "topics in its distinct subscriptions, with patterns expanded"),
    RACKS("racks", Limits::racks, "racks"),
    REPLICAS("replicas", Limits::replicas, "entries in its distinct lists of replica racks"),
    NESTING("nesting", Limits::nesting, "levels of nesting"),
    EVENTS("events", Limits::events, "events, counting those in a together and one for each member in a deploy"),
    SIZING("what-if", Limits::whatIf, "weighted partitions, summed over its counts of members. Lower maxMembers"),
    WHAT_IF("what-if", Limits::whatIf, "partitions, members and topics, summed over its strategies and rebalances");

    private final String setting;
    private final ToLongFunction<Limits> most;
    private final String what;

    Limit(String setting, ToLongFunction<Limits> most, String what) {
        this.most = most;
        this.setting = "allot.limits." + setting;
        this.what = what;
    }

    public long in(Limits limits) {
        return most.applyAsLong(limits);
    }

    public void check(Limits limits, long count) {
        if (count > in(limits)) {
            throw refusal(limits);
        }
    }

    public Refusal refusal(Limits limits) {
        return Refusal.pastLimit(
                setting, String.format(Locale.ROOT, "A request may have at most %,d %s", in(limits), what));
    }
}
