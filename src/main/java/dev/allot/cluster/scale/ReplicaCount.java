package dev.allot.cluster.scale;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.allot.api.refusal.Reason;
import dev.allot.api.refusal.Refusal;
import dev.allot.cluster.timeline.Periods;
import dev.allot.diagnose.advice.Words;
import java.time.Duration;
import java.util.BitSet;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * How many replicas one group needs, as a function of its {@link Outlook} and a policy. The count rises as soon as the
 * busiest member is over its limit, and falls only to what would have been enough throughout the last few windows.
 */
public final class ReplicaCount {
    /** A group at zero is run this often, so that Kafka does not expire its offsets. */
    private static final long LONGEST_REST = Duration.ofDays(1).toMillis();

    /** Members that have kept up with a rate are taken to bear this much more. */
    private static final double BEYOND_PROVEN = 1.1;

    private final Outlook outlook;
    private final ScalePolicy policy;
    private final Periods periods;
    private final double rate;
    private final boolean isLimitKnown;

    public ReplicaCount(Outlook outlook, ScalePolicy policy, Periods periods) {
        this.outlook = outlook;
        this.policy = policy;
        this.periods = periods;
        rate = requireNonNullElse(policy.memberRate(), outlook.capacity().rate());
        isLimitKnown = policy.memberRate() != null || outlook.capacity().isMeasured();
    }

    /** It throws a {@link Refusal} where no number is known to be safe. */
    public Replicas answer() {
        return switch (outlook.basis()) {
            case ASSIGNING ->
                throw unknown("The group's readers call assign(), so Kafka does not show how many there are.");
            case BLIND -> throw unknown("A log end cannot be read, so it is not known how many records arrive.");
            case PARTIAL -> throw unknown("The group reads a topic that allot.watch.ignore-topics leaves out.");
            case WANTED -> stopped("The group has no members, and records may wait for it.");
            case RESTING -> resting();
            case MIXED -> stay("The members read different topics, so no one number suits them.");
            case LOAD -> byLoad();
        };
    }

    /** The same, except that it does not fall. It is for a replica of Allot that cannot hear the others. */
    public Replicas answerAlone() {
        Replicas answer = answer();
        int least = outlook.basis() == Outlook.Basis.LOAD ? Math.min(kept(), running()) : 0;
        return answer.replicas() < least
                ? replicas(least, "Redis cannot be reached, so the count does not fall.")
                : answer;
    }

    /** For the metrics. Null where there is no answer. */
    public @Nullable Integer members() {
        try {
            return answer().members();
        } catch (Refusal unknown) {
            return null;
        }
    }

    private Replicas resting() {
        long quiet = outlook.at() - outlook.busyAt();
        long absent = outlook.at() - outlook.staffedAt();
        if (absent > LONGEST_REST) {
            return replicas(
                    1, "The group has rested for a day. It should run for a while, so that Kafka keeps its offsets.");
        } else if (Math.min(quiet, absent) > periods.window()
                || (quiet >= calm() && outlook.size() != null && settled() == 1)) {
            return replicas(0, "The group has no members, and nothing waits for it.");
        }
        return stopped("The group has only just lost its members or had records.");
    }

    private Replicas stopped(String why) {
        if (outlook.size() == null && outlook.at() - outlook.staffedAt() <= periods.window()) {
            throw unknown(
                    "Allot has only just begun to watch this group, which may be between two deploys or call assign().");
        }
        return outlook.size() == null
                ? replicas(1, why + " Allot has not seen its size, and one replica can show what it needs.")
                : replicas(settled(), why + " This is its last count.");
    }

    private Replicas byLoad() {
        Demand demand = outlook.demand();
        if (settled() == 1
                && running() == 1
                && outlook.at() - outlook.busyAt() >= calm()
                && outlook.at() - size().runningSince() >= periods.window()) {
            return replicas(0, "The group has had nothing to read for %s.".formatted(Words.time(calm() / 1e3)));
        } else if (demand == null) {
            return stay("Allot has only just begun to measure this group, so it holds still.");
        }
        boolean hasTraffic = demand.highest().rate() > 0;
        if (rate == 0 && hasTraffic) {
            return stay("It is not known yet what a member can read.");
        }
        String figures = !hasTraffic
                ? "No records arrive."
                : "%s records a second arrive, and a member can read %s %s."
                        .formatted(
                                Words.figure(demand.now().rate()),
                                isLimitKnown ? "about" : "at least",
                                Words.figure(rate));
        ReplicaLoads loads = loads(demand, demand.now());
        // With members missing, the others are busier than they are meant to be.
        double use = Math.max(loads.usualUse(settled()), running() < settled() ? 0 : loads.presentUse());
        if (isLimitKnown && use > policy.mostUtilization()) {
            return rise(demand, loads, use, figures);
        }
        BitSet heavy = heavy(demand);
        if (!heavy.isEmpty()) {
            return stay("%s %s alone is about as much or more, which no number of members changes."
                    .formatted(figures, demand.nameOf(heavy.nextSetBit(0))));
        } else if (outlook.at() - outlook.troubledAt() < periods.shortest()) {
            return stay(figures + " The group's lag grows, but more members are not known to help. See its findings.");
        }
        return fall(demand, figures);
    }

    /** It at most doubles, so that the next measurement can show whether that helped. Hot keys may need more before they are sure to be apart, and get that once their overload has lasted. */
    private Replicas rise(Demand demand, ReplicaLoads loads, double use, String figures) {
        String now = "%s With any backlog, the busiest of %s needs %s of its time."
                .formatted(figures, members(settled()), percent(use));
        if (policy.memberRate() == null && outlook.capacity().isShared()) {
            return stay(now + " More members read no more in all, so the limit is something that they share.");
        }
        int doubled = Math.min(loads.replicasNeeded(), loads.asGoodAs(2 * settled()));
        boolean hasLasted = use > 1 && loads(demand, demand.highestEarlier()).presentUse() > 1;
        int more = hasLasted && loads.worstUse(doubled) >= 0.95 * use ? loads.replicasNeeded() : doubled;
        if (more <= settled() || loads.worstUse(more) >= 0.95 * use) {
            return stay(now + " More members are not sure to lower that. See its findings.");
        }
        String then = "%s With %s that is at most %s.".formatted(now, members(more), percent(loads.worstUse(more)));
        return more >= running() ? replicas(more, then) : stay(now);
    }

    /** It at most halves, in case the members are slower than they have been. */
    private Replicas fall(Demand demand, String figures) {
        ReplicaLoads past = loads(demand, demand.highest());
        int fewer = Math.max(past.replicasNeeded(), past.asGoodAs((settled() + 1) / 2));
        if (fewer >= settled()) {
            return stay(figures);
        }
        long changedAt = Math.max(size().settledAt(), outlook.troubledAt());
        return demand.hasAllItsWindows() && outlook.at() - changedAt >= calm() && !hasLargeSurplus(settled())
                ? replicas(
                        fewer,
                        "%s Even at the recent peak, the busiest of %s would need at most %s of its time."
                                .formatted(figures, members(fewer), percent(past.worstUse(fewer))))
                : stay(figures + " Fewer may do, once Allot has seen that for %s.".formatted(Words.time(calm() / 1e3)));
    }

    /** A large surplus may be a deploy's or a person's. Either answer could do harm, until it has lasted. */
    private Replicas stay(String why) {
        int kept = kept();

        if (hasLargeSurplus(kept) || (running() > kept && !hasFigures())) {
            throw unknown(
                    "The group has just grown from %s to %d. That may be a deploy, so Allot waits to see if it lasts."
                            .formatted(members(settled()), size().running()));
        }
        return replicas(kept, why + " The present count stays.");
    }

    /** Whether both the traffic and what a member can read are known, as far as they matter. */
    boolean hasFigures() {
        return outlook.demand() != null
                && (rate > 0 || outlook.demand().highest().rate() == 0);
    }

    private boolean hasLargeSurplus(int count) {
        return running() - count > Size.leeway(count);
    }

    /** The settled count, and as many of the replicas that run beyond it as the recent peak needs. */
    int kept() {
        Demand demand = outlook.demand();
        if (running() <= settled() || demand == null || rate == 0) {
            return settled();
        }
        ReplicaLoads past = loads(demand, demand.highestLately());
        if (isLimitKnown) {
            boolean hadRoom = past.worstUse(settled()) <= policy.mostUtilization();
            return hadRoom ? settled() : Math.max(settled(), Math.min(running(), past.replicasNeeded()));
        }
        // The proof lags behind a rise in traffic, so a group that keeps up may do with fewer than it says.
        boolean mayBeADeploy = outlook.at() - size().runningSince() < periods.shortest()
                && outlook.at() - outlook.troubledAt() > periods.window();
        return mayBeADeploy
                ? settled()
                : Math.max(settled(), Math.min(running(), past.fewest(count -> past.usualUse(count) <= BEYOND_PROVEN)));
    }

    /** Whether so many replicas would have met the target at the recent peak. */
    boolean areEnough(int replicas) {
        Demand demand = outlook.demand();
        return demand != null
                && demand.hasAllItsWindows()
                && loads(demand, demand.highest()).replicasNeeded() <= replicas;
    }

    private ReplicaLoads loads(Demand demand, Demand.Work work) {
        return new ReplicaLoads(demand, work, heavy(demand), policy, Math.max(Double.MIN_NORMAL, rate));
    }

    /** The partitions that are each too much for one member. If most are, none is singled out, and each needs a member of its own. */
    private BitSet heavy(Demand demand) {
        float[] rates = demand.highest().rates();
        BitSet heavy = new BitSet();
        IntStream.range(0, rates.length)
                .filter(at -> isLimitKnown && rates[at] > policy.mostUtilization() * rate)
                .forEach(heavy::set);
        return 2 * heavy.cardinality() > rates.length ? new BitSet() : heavy;
    }

    private long calm() {
        return Demand.WINDOWS * periods.window();
    }

    private Size size() {
        return requireNonNull(outlook.size());
    }

    private int settled() {
        return policy.replicasFor(size().settled());
    }

    private int running() {
        return policy.replicasFor(size().running());
    }

    private static Refusal unknown(String why) {
        return Reason.CLUSTER_UNAVAILABLE.refusal(why + " So there is no safe number.");
    }

    private Replicas replicas(int replicas, String reason) {
        return new Replicas(replicas, replicas * policy.membersPerReplica(), reason);
    }

    private String members(int replicas) {
        return Words.plural((long) replicas * policy.membersPerReplica(), "member");
    }

    private static String percent(double share) {
        return Math.round(100 * share) + "%";
    }
}
