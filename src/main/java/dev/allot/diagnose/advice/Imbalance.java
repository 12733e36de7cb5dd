package dev.allot.diagnose.advice;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.allot.api.contract.Assignor;
import dev.allot.core.IntList;
import dev.allot.core.Tally;
import dev.allot.core.group.Assignment;
import dev.allot.core.group.Group;
import dev.allot.core.group.Topics;
import dev.allot.core.report.Balance;
import dev.allot.core.report.Metrics;
import java.util.EnumSet;
import java.util.Set;

/** What another assignment would do markedly better. The same rules judge the group as it is, and as a switch would leave it. */
record Imbalance(Situation situation) {
    /** Loads are measured, and vary, so they must differ more than counts. */
    static final double MARKED_LOAD = 1.25;

    /** Where the load is known, uneven counts matter only if it could fall by this much. */
    private static final double SOME_LOAD = 1.1;

    /** @param byLoad whether the assignor makes counts uneven on purpose */
    Set<Trouble> troubles(Situation.Preview judged, double peak, boolean byLoad) {
        Metrics now = judged.metrics();
        Metrics even = situation.best(Assignor.ALLOT_STICKY).orElse(now);
        Metrics lightest = situation.lightest().orElse(null);
        boolean countsMatter = !byLoad && (lightest == null || peak >= SOME_LOAD * situation.lowestPeak());
        Set<Trouble> troubles = EnumSet.noneOf(Trouble.class);
        if (lightest != null && situation.evidence.exceeds(peak, situation.lowestPeak(), MARKED_LOAD)) {
            troubles.add(Trouble.UNEVEN_LOAD);
        }
        if (countsMatter && areUneven(now.balance(), even.balance())) {
            troubles.add(Trouble.UNEVEN_COUNTS);
        } else if (now.hosts() != null && (lightest == null || hostLoad(now) >= SOME_LOAD * hostLoad(lightest))) {
            // Where members are uneven, so are their hosts, and that is no second trouble.
            int best = requireNonNull(even.hosts()).max();
            if (now.hosts().max() >= Math.max(Situation.MARKED * best, best + 2)) {
                troubles.add(Trouble.UNEVEN_HOSTS);
            }
        }
        if (countsMatter && bunched(judged.assignment()).length > 0) {
            troubles.add(Trouble.UNEVEN_TOPICS);
        }
        if (now.locality() != null && crossesMore(now, even)) {
            troubles.add(Trouble.CROSS_RACK);
        }
        return troubles;
    }

    private static boolean areUneven(Balance now, Balance best) {
        return now.stdDev() > best.stdDev()
                && (now.max() >= Situation.MARKED * best.max() || 1.5 * now.min() < best.min());
    }

    private static double hostLoad(Metrics metrics) {
        return metrics.hosts() == null ? 0 : requireNonNullElse(metrics.hosts().maxLoad(), 0.0);
    }

    /**
     * The partitions beyond their holder's even share of their topic, if they are at least two fifths of all. A random
     * assignment gives up to 37%.
     */
    int[] bunched(Assignment held) {
        Group group = situation.group;
        Topics topics = group.topics();
        Tally counts = new Tally(group.memberCount());
        IntList beyond = new IntList();
        for (int topic = 0; topic < topics.count(); topic++) {
            int share = (topics.size(topic) - 1) / Math.max(1, group.cohorts().subscriberCount(topic)) + 1;
            counts.reset();
            for (int partition = topics.first(topic); partition < topics.end(topic); partition++) {
                if (held.memberOf(partition) != Group.NOBODY && counts.raise(held.memberOf(partition)) > share) {
                    beyond.add(partition);
                }
            }
        }
        boolean isMarked = topics.count() > 1
                && beyond.size()
                        >= Math.max(3, 0.4 * situation.evidence.partitions().count())
                && !group.cohorts().haveLimits();
        return isMarked ? beyond.toArray() : new int[0];
    }

    static boolean crossesMore(Metrics one, Metrics other) {
        return crossRack(one) - crossRack(other)
                >= Math.max(2, 0.1 * one.balance().partitions());
    }

    static int crossRack(Metrics metrics) {
        return requireNonNull(metrics.locality()).crossRack();
    }
}
