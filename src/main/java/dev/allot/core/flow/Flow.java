package dev.allot.core.flow;

import java.util.Arrays;
import java.util.BitSet;
import java.util.Optional;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Solves a {@link FlowNetwork} for its largest or its cheapest flow.
 *
 * <p>The cheapest flow is found by the primal-dual method. Each node has a <i>potential</i>, and an arc's <i>reduced
 * cost</i> is its cost, plus its tail's potential, less its head's. Each round has two steps:
 *
 * <ol>
 *   <li>{@link ShortestPaths} changes the potentials so that the cheapest paths from supply to demand have a reduced
 *       cost of zero.
 *   <li>{@link Pusher} routes supply along the arcs of zero reduced cost.
 * </ol>
 *
 * <p>After every round the flow is the cheapest for what it has routed so far. The fewer distinct costs there are, the
 * fewer rounds it takes. It fails if a path costs 2<sup>62</sup> or more.
 */
public final class Flow {
    private final Residual graph;
    private final ShortestPaths paths;
    private final Pusher pusher;
    private @Nullable BitSet oversupplied;

    private Flow(FlowNetwork network) {
        graph = new Residual(network);
        paths = new ShortestPaths(graph);
        pusher = new Pusher(graph, paths.hops);
    }

    /** Meets as much demand as possible in a network without costs. */
    public static Flow largest(FlowNetwork network) {
        Flow flow = new Flow(network);
        flow.route();
        return flow;
    }

    /** Routes the whole supply at the least prior cost and, among such flows, at the least cost. */
    public static Flow cheapest(FlowNetwork network) {
        return cheapestIfAny(network).orElseThrow(Flow::unroutable);
    }

    /** Empty if some supply can reach no demand. */
    public static Optional<Flow> cheapestIfAny(FlowNetwork network) {
        Flow flow = new Flow(network);
        int[] settled = new int[0];
        if (network.priorCosts.length > 0) {
            flow.graph.useCosts(Arrays.copyOf(network.priorCosts, network.arcCount));
            if (!flow.routeAll()) {
                return Optional.empty();
            }
            settled = flow.graph.closeSettledArcs();
            flow.graph.useCosts(network.costs);
        }
        if (!flow.routeAll()) {
            return Optional.empty();
        }
        for (int arc = 0; arc < settled.length; arc++) {
            flow.graph.room[2 * arc + 1] += settled[arc];
        }
        return Optional.of(flow);
    }

    /**
     * The cheapest flow of a network without prior costs, starting from the flow of a similar network.
     *
     * @param earlierNode by node: its index in that network, or {@link WarmStart#NEW}
     */
    public static Flow cheapest(FlowNetwork network, WarmStart start, int[] earlierNode) {
        Flow flow = new Flow(network);
        start.applyTo(flow.graph, network, earlierNode);
        if (!flow.routeAll()) {
            throw unroutable();
        }
        return flow;
    }

    /** Call it before {@link #take}. */
    public WarmStart asWarmStart() {
        return new WarmStart(graph);
    }

    private void route() {
        while (paths.reprice()) {
            pusher.push();
        }
        oversupplied = null;
    }

    /** Returns whether the whole supply could be routed. */
    private boolean routeAll() {
        route();
        return unroutedSupply() == 0;
    }

    private static IllegalArgumentException unroutable() {
        return new IllegalArgumentException("Some supply can reach no demand.");
    }

    /** Raises each node's demand, and enlarges a {@link #largest} flow to match. */
    public void demandMore(IntUnaryOperator amountOfNode) {
        for (int node = 0; node < graph.nodeCount; node++) {
            graph.excess[node] -= amountOfNode.applyAsInt(node);
        }
        route();
    }

    public boolean meetsAllDemand() {
        return Arrays.stream(graph.excess).allMatch(excess -> excess >= 0);
    }

    public int unroutedSupply() {
        return Arrays.stream(graph.excess).filter(excess -> excess > 0).sum();
    }

    /** Whether the node is on the side of the minimum cut where supply is left over. */
    public boolean isOversupplied(int node) {
        if (oversupplied == null) {
            oversupplied = graph.reachedByExcess();
        }
        return oversupplied.get(node);
    }

    /** Takes up to so much of an arc's flow out, so that {@link #routes()} leaves it alone, and returns the amount. */
    public int take(int arc, int most) {
        int flow = Math.min(most, graph.room[2 * arc + 1]);
        graph.room[2 * arc + 1] -= flow;
        return flow;
    }

    public Routes routes() {
        return new Routes(graph);
    }
}
