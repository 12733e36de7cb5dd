package dev.allot.whatif;

import dev.allot.core.group.Topic;
import dev.allot.core.strategy.Strategy;
import dev.allot.foreign.ForeignStrategy;
import dev.allot.limits.Limit;
import dev.allot.limits.Limits;
import dev.allot.limits.Share;
import dev.allot.strategies.Catalog;
import dev.allot.strategies.Choice;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** The strategies that one call runs, and the room for all their answers. */
@Component
class Lineup {
    /** An assignment takes 8, and a plan, where there is one, as much again at most. */
    private static final int BYTES_PER_UNIT = 12;

    /** What any rebalance takes, however small its group, in units of one partition. */
    private static final int UNITS_PER_REBALANCE = 100;

    private final Catalog catalog;
    private final Limits limits;

    Lineup(Catalog catalog, Limits limits) {
        this.catalog = catalog;
        this.limits = limits;
    }

    /** Foreign code may never return, so it runs only when asked for by name. */
    List<Choice> of(@Nullable List<String> names) {
        if (names == null) {
            return catalog.all().stream()
                    .filter(strategy -> !(strategy instanceof ForeignStrategy))
                    .map(strategy -> new Choice(strategy, false))
                    .toList();
        }
        Map<Strategy, Choice> distinct = new LinkedHashMap<>();
        names.stream().map(catalog::get).forEach(choice -> distinct.putIfAbsent(choice.strategy(), choice));
        return List.copyOf(distinct.values());
    }

    /** The size of one rebalance. */
    static long size(List<Topic> topics, int members) {
        return UNITS_PER_REBALANCE
                + topics.stream().mapToLong(topic -> topic.partitions() + 1L).sum()
                + members;
    }

    /** Takes the sizes of all the call's rebalances, added up. */
    void admit(long size, Share share) {
        Limit.WHAT_IF.check(limits, size);
        share.reserve(Share.Use.RESULTS, BYTES_PER_UNIT * size);
    }
}
