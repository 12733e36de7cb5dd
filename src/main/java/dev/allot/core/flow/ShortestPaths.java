package dev.allot.core.flow;

import dev.allot.core.Cancellation;
import dev.allot.core.IntList;
import java.util.Comparator;
import java.util.PriorityQueue;

/**
 * Runs Dijkstra's search backwards from all the demand at once, and subtracts the distances from the potentials. That
 * gives every cheapest path a reduced cost of zero, and keeps all others at zero or more. Equally distant nodes are
 * taken breadth first, so the same pass counts their hops for {@link Pusher}.
 *
 * <p>The search stops once it has reached a quarter of the nodes with excess. Stopping at the first would give each
 * unconnected part of the network a round of its own, at up to ten times the cost. Reaching them all is mostly wasted,
 * because nearer excess takes the demand first.
 */
final class ShortestPaths {
    private static final long UNREACHED = Long.MAX_VALUE;

    /**
     * A hop counts as 2, so that a full node can raise its label by 1 and take a detour before its neighbours turn away
     * from it. That shares topics more evenly, and saves a tenth of the time.
     */
    private static final int HOP = 2;

    private record Candidate(long distance, int node) {}

    /** By node: how far it is from some demand. For one that the search did not get to, a guess. */
    final int[] hops;

    private final Residual graph;
    private final long[] distance;
    private final boolean[] settled;

    /** The settled nodes, in order. Costs take few values, so most tie with the one at hand and skip the heap. */
    private final int[] queue;

    /** Nodes go into the heap only if the search must go farther, which it mostly need not. */
    private final IntList seen = new IntList();

    private final PriorityQueue<Candidate> farther = new PriorityQueue<>(Comparator.comparingLong(Candidate::distance));
    private int queued;
    private int sourcesFound;
    private long reached;

    ShortestPaths(Residual graph) {
        this.graph = graph;
        hops = new int[graph.nodeCount];
        distance = new long[graph.nodeCount];
        settled = new boolean[graph.nodeCount];
        queue = new int[graph.nodeCount];
    }

    /** Returns whether some excess can reach some demand. */
    boolean reprice() {
        Cancellation.check();
        int sources = start();
        int next = 0;
        while (sourcesFound < sources && (next < queued || (4L * sourcesFound < sources && goFarther()))) {
            expand(queue[next++]);
        }
        if (sourcesFound == 0) {
            return false;
        }
        int beyond = next < queued ? hops[queue[queued - 1]] : Pusher.NO_WAY;
        for (int node = 0; node < graph.nodeCount; node++) {
            if (!settled[node]) {
                hops[node] = beyond;
            }
            graph.potential[node] -= Math.min(distance[node], reached);
            if (graph.potential[node] < -(1L << 62)) {
                throw new ArithmeticException("The costs are too large.");
            }
        }
        return true;
    }

    /** Returns how many nodes have excess. */
    private int start() {
        queued = 0;
        sourcesFound = 0;
        reached = 0;
        seen.clear();
        farther.clear();
        int sources = 0;
        for (int node = 0; node < graph.nodeCount; node++) {
            distance[node] = UNREACHED;
            settled[node] = false;
            if (graph.excess[node] < 0) {
                distance[node] = 0;
                hops[node] = 0;
                settle(node);
            } else if (graph.excess[node] > 0) {
                sources++;
            }
        }
        return sources;
    }

    private void expand(int node) {
        for (int slot = graph.firstSlot[node], last = graph.firstSlot[node + 1]; slot < last; slot++) {
            int tail = graph.head[slot];
            if (settled[tail] || graph.flowAt(slot) == 0) {
                continue;
            }
            long through = reached - graph.reducedCost(node, slot);
            if (through < distance[tail]) {
                distance[tail] = through;
                hops[tail] = hops[node] + HOP;
                if (through == reached) {
                    settle(tail);
                } else {
                    seen.add(tail);
                }
            }
        }
    }

    private void settle(int node) {
        settled[node] = true;
        queue[queued++] = node;
        sourcesFound += graph.excess[node] > 0 ? 1 : 0;
    }

    /** Settles the nodes at the next distance, if there are any. */
    private boolean goFarther() {
        for (int i = 0; i < seen.size(); i++) {
            int node = seen.get(i);
            if (!settled[node]) {
                farther.add(new Candidate(distance[node], node));
            }
        }
        seen.clear();
        int before = queued;
        while (!farther.isEmpty() && (queued == before || farther.element().distance() == reached)) {
            Candidate next = farther.remove();
            if (!settled[next.node()]) {
                reached = next.distance();
                settle(next.node());
            }
        }
        return queued > before;
    }
}
