package dev.allot.core.weighted;

import dev.allot.core.Buckets;
import dev.allot.core.group.Hosts;
import java.util.Arrays;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.stream.IntStream;

/** A layout's hosts in order of load: their weights ÷ their capacities. Those that read nothing are left out. */
final class HostLoads {
    private final Layout layout;
    private final Hosts hosts;
    private final int[][] membersOf;
    private final long[] weightOf;
    private final double[] capacityOf;
    private final NavigableSet<Integer> byLoad = new TreeSet<>(
            (a, b) -> loadWith(a, 0) != loadWith(b, 0) ? Double.compare(loadWith(a, 0), loadWith(b, 0)) : a - b);

    HostLoads(Layout layout) {
        Items items = layout.items;
        this.layout = layout;
        hosts = items.group.hosts();
        membersOf = Buckets.byKey(
                hosts.count(),
                IntStream.range(0, items.memberCount()).map(hosts::of).toArray());
        weightOf = Arrays.stream(membersOf)
                .mapToLong(members ->
                        Arrays.stream(members).mapToLong(layout::weight).sum())
                .toArray();
        // A standby adds nothing to what its host can carry.
        capacityOf = hosts.totals(
                member -> items.cohorts.topics(items.cohorts.of(member)).length > 0 ? items.capacity[member] : 0);
        IntStream.range(0, hosts.count()).filter(host -> capacityOf[host] > 0).forEach(byLoad::add);
    }

    /** Takes note that one member has given weight to another. */
    void shift(int giver, int taker, long amount) {
        add(hosts.of(giver), -amount);
        add(hosts.of(taker), amount);
    }

    private void add(int host, long weight) {
        byLoad.remove(host);
        weightOf[host] += weight;
        byLoad.add(host);
    }

    /** Lightest first. Do not change it. */
    NavigableSet<Integer> hosts() {
        return byLoad;
    }

    /** Lightest first. */
    List<Integer> members(int host) {
        return Arrays.stream(membersOf[host])
                .boxed()
                .sorted(layout.members().comparator())
                .toList();
    }

    double peak() {
        return loadWith(byLoad.last(), 0);
    }

    /** The mean, or the heaviest item on the largest host. */
    double lowerBound() {
        var capacities = byLoad.stream().mapToDouble(host -> capacityOf[host]).summaryStatistics();
        return Math.max(
                Arrays.stream(weightOf).sum() / capacities.getSum(),
                layout.items.weight[layout.items.count - 1] / capacities.getMax());
    }

    /** The higher load of two members' hosts, if one gave the other this much. */
    double peakAfter(int giver, int taker, long amount) {
        return Math.max(loadWith(hosts.of(giver), -amount), loadWith(hosts.of(taker), amount));
    }

    /** The weight that would make those two loads equal. */
    double equalizingWeight(int giver, int taker) {
        int from = hosts.of(giver);
        int to = hosts.of(taker);
        return (loadWith(from, 0) - loadWith(to, 0)) / (1 / capacityOf[from] + 1 / capacityOf[to]);
    }

    private double loadWith(int host, long moreWeight) {
        return (weightOf[host] + moreWeight) / capacityOf[host];
    }
}
