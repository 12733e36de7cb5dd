package dev.allot.core.flow;

import dev.allot.core.Cancellation;

/**
 * Routes as much excess as possible along slots of zero reduced cost, by Dinic's method.
 *
 * <p>A phase layers the nodes by their distance from the excess, then pushes along the layers until every path is
 * blocked. Two things differ from the textbook. A path ends at any node in demand, however deep, which saves phases.
 * And every node serves its slots in turn, a sip at a time, so that the flow is shared out. Paths can be as long as
 * the network, so the search keeps its own stack.
 */
final class BlockingFlow {
    private static final int UNREACHED = -1;

    private final Residual graph;

    /** By node: its layer in the last phase. */
    private final int[] depth;

    /** Laid out like the slots: for each node, those that lead one layer deeper and are not known to be blocked. */
    private final int[] open;

    private final int[] openEnd;

    /** By node: the index into {@code open} whose turn it is. */
    private final int[] turn;

    /** The nodes in the order they were layered. It begins with those that have excess. */
    private final int[] queue;

    /** The nodes of the path being searched. */
    private final int[] path;

    private int sourceCount;

    BlockingFlow(Residual graph) {
        this.graph = graph;
        depth = new int[graph.nodeCount];
        open = new int[graph.head.length];
        openEnd = new int[graph.nodeCount];
        turn = new int[graph.nodeCount];
        queue = new int[graph.nodeCount];
        path = new int[graph.nodeCount];
    }

    /** Returns whether all the excess has been routed. */
    boolean run() {
        while (layer()) {
            pushUntilBlocked();
        }
        return sourceCount == 0;
    }

    /** After {@link #run}: whether the excess that is left can reach the node. */
    boolean reaches(int node) {
        return depth[node] != UNREACHED;
    }

    /** Returns whether some demand is within reach. */
    private boolean layer() {
        Cancellation.check();
        int[] excess = graph.excess;
        int queued = 0;
        int demands = 0;
        for (int node = 0; node < graph.nodeCount; node++) {
            turn[node] = graph.firstSlot[node];
            openEnd[node] = graph.firstSlot[node];
            depth[node] = excess[node] > 0 ? 0 : UNREACHED;
            if (excess[node] > 0) {
                queue[queued++] = node;
            } else if (excess[node] < 0) {
                demands++;
            }
        }
        sourceCount = queued;

        int found = 0;
        int lastLayer = Integer.MAX_VALUE;
        for (int next = 0; next < queued && depth[queue[next]] < lastLayer; next++) {
            int node = queue[next];
            int deeper = depth[node] + 1;
            int end = openEnd[node];
            for (int slot = graph.firstSlot[node], last = graph.firstSlot[node + 1]; slot < last; slot++) {
                int head = graph.head[slot];
                if ((depth[head] != UNREACHED && depth[head] != deeper)
                        || graph.roomAt(slot) == 0
                        || graph.reducedCost(node, slot) != 0) {
                    continue;
                }
                open[end++] = slot;
                if (depth[head] == UNREACHED) {
                    depth[head] = deeper;
                    queue[queued++] = head;
                    if (excess[head] < 0 && ++found == demands) {
                        lastLayer = deeper;
                    }
                }
            }
            openEnd[node] = end;
        }
        return found > 0;
    }

    private void pushUntilBlocked() {
        int active = sourceCount;
        while (active > 0) {
            Cancellation.check();
            int stillActive = 0;
            for (int i = 0; i < active; i++) {
                int source = queue[i];
                if (pushOnce(source) && graph.excess[source] > 0) {
                    queue[stillActive++] = source;
                }
            }
            active = stillActive;
        }
    }

    /** Returns false if no path from the source is left. */
    private boolean pushOnce(int source) {
        int length = 0;
        int node = source;
        while (graph.excess[node] >= 0) {
            if (openEnd[node] == graph.firstSlot[node]) {
                if (length == 0) {
                    return false;
                }
                node = path[--length];
                closeTurn(node);
            } else if (graph.roomAt(open[turn[node]]) == 0) {
                closeTurn(node);
            } else {
                path[length++] = node;
                node = graph.head[open[turn[node]]];
            }
        }

        int amount = Math.min(graph.excess[source], -graph.excess[node]);
        for (int i = 0; i < length; i++) {
            int slot = open[turn[path[i]]];
            amount = Math.min(amount, Math.min(graph.roomAt(slot), graph.sipAt(slot)));
        }
        for (int i = 0; i < length; i++) {
            int slot = open[turn[path[i]]];
            graph.push(slot, amount);
            setTurn(path[i], turn[path[i]] + 1);
        }
        graph.excess[source] -= amount;
        graph.excess[node] += amount;
        return true;
    }

    private void closeTurn(int node) {
        open[turn[node]] = open[--openEnd[node]];
        setTurn(node, turn[node]);
    }

    private void setTurn(int node, int index) {
        turn[node] = index < openEnd[node] ? index : graph.firstSlot[node];
    }
}
