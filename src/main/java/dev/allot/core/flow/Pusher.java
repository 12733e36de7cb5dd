package dev.allot.core.flow;

import dev.allot.core.Cancellation;

/**
 * Routes excess along slots of zero reduced cost, by shortest augmenting paths with distance labels (Ahuja and Orlin).
 * {@link Residual} defines excess and slots.
 *
 * <p>Each node is labelled with its distance from a demand, in hops, and a path always steps to a node with a lower
 * label. When all of a node's shortest ways are full, it raises its own label from its neighbours' and takes a detour.
 * That saves most searches of the whole network.
 *
 * <p>Each node serves its slots in turn, one quantum at a time, so that the flow is shared among equally cheap arcs. A
 * path can be as long as the network, so the search keeps its own stack and does not recurse.
 */
final class Pusher {
    static final int NO_WAY = Integer.MAX_VALUE;

    /**
     * Excess that cannot reach any demand would look for detours for ever. So detours end once a fifth of all slots
     * have been searched without a push, and {@link ShortestPaths} then makes fresh labels.
     */
    private static final int DETOUR_DIVISOR = 5;

    private final Residual graph;
    private final int[] hops;

    /** Laid out like the slots: for each node, those that lead nearer to demand and are not known to be blocked. */
    private final int[] open;

    private final int[] openEnd;

    /** By node: the index into {@code open} whose turn it is. */
    private final int[] turn;

    private final int[] sources;

    /** The nodes of the path being searched. */
    private final int[] path;

    /** The slots that have been searched for detours since the last push. */
    private int searchedInVain;

    Pusher(Residual graph, int[] hops) {
        this.graph = graph;
        this.hops = hops;
        open = new int[graph.head.length];
        openEnd = new int[graph.nodeCount];
        turn = new int[graph.nodeCount];
        sources = new int[graph.nodeCount];
        path = new int[graph.nodeCount];
    }

    /** Routes some excess, and often all that can be routed. The hops must be fresh from {@link ShortestPaths}. */
    void push() {
        searchedInVain = 0;
        System.arraycopy(graph.firstSlot, 0, openEnd, 0, openEnd.length);
        int active = 0;
        for (int node = 0; node < graph.nodeCount; node++) {
            if (graph.excess[node] > 0) {
                sources[active++] = node;
            }
        }
        while (active > 0) {
            Cancellation.check();
            int stillActive = 0;
            for (int i = 0; i < active; i++) {
                int source = sources[i];
                if (serve(source)) {
                    sources[stillActive++] = source;
                }
            }
            active = stillActive;
        }
    }

    /** Gives each of the source's open slots a quantum. Returns whether it has more to route, and perhaps a way. */
    private boolean serve(int source) {
        do {
            if (!pushOnce(source) || graph.excess[source] == 0) {
                return false;
            }
        } while (turn[source] != graph.firstSlot[source]);
        return true;
    }

    /** Returns false if no path from the source is left. */
    private boolean pushOnce(int source) {
        int length = 0;
        int node = source;
        while (graph.excess[node] >= 0) {
            if (openEnd[node] == graph.firstSlot[node]) {
                if (hops[node] == NO_WAY) {
                    return false;
                }
                reopen(node);
                if (length > 0 && hops[node] >= hops[path[length - 1]]) {
                    node = path[--length];
                }
                continue;
            }
            int slot = open[turn[node]];
            if (graph.roomAt(slot) == 0 || hops[graph.head[slot]] >= hops[node]) {
                closeTurn(node);
            } else {
                path[length++] = node;
                node = graph.head[slot];
            }
        }

        int amount = Math.min(graph.excess[source], -graph.excess[node]);
        for (int i = 0; i < length; i++) {
            int slot = open[turn[path[i]]];
            amount = Math.min(amount, Math.min(graph.roomAt(slot), graph.quantumAt(slot)));
        }
        for (int i = 0; i < length; i++) {
            int slot = open[turn[path[i]]];
            graph.push(slot, amount);
            setTurn(path[i], turn[path[i]] + 1);
        }
        graph.excess[source] -= amount;
        graph.excess[node] += amount;
        if (mayDetour()) {
            searchedInVain = 0;
        }
        return true;
    }

    private boolean mayDetour() {
        return searchedInVain <= open.length / DETOUR_DIVISOR;
    }

    /** Opens the slots to the neighbours with the fewest hops, and counts the node's own hops from those. */
    private void reopen(int node) {
        int first = graph.firstSlot[node];
        int last = graph.firstSlot[node + 1];
        int end = first;
        int fewest = mayDetour() ? NO_WAY - 1 : hops[node] - 1;
        for (int slot = first; slot < last && fewest >= 0; slot++) {
            int beyond = hops[graph.head[slot]];
            if (beyond <= fewest && graph.roomAt(slot) > 0 && graph.reducedCost(node, slot) == 0) {
                end = beyond < fewest ? first : end;
                fewest = beyond;
                open[end++] = slot;
            }
        }
        if (fewest >= hops[node]) {
            Cancellation.check();
            searchedInVain += last - first;
        }
        hops[node] = end == first ? NO_WAY : Math.max(hops[node], fewest + 1);
        openEnd[node] = end;
        // Nodes that start with too much would otherwise all hand it back to the same neighbour.
        boolean handsBack = graph.startedFull && end > first && open[first] >= graph.firstTwin[node];
        turn[node] = handsBack ? first + node % (end - first) : first;
    }

    private void closeTurn(int node) {
        open[turn[node]] = open[--openEnd[node]];
        setTurn(node, turn[node]);
    }

    private void setTurn(int node, int index) {
        turn[node] = index < openEnd[node] ? index : graph.firstSlot[node];
    }
}
