package dev.allot.core.flow;

import java.util.Arrays;

/**
 * A cheapest flow, kept as the starting point for a network that differs from its own in a few places. The potentials
 * carry over. An arc whose reduced cost is then negative is filled, one whose reduced cost is positive stays empty, and
 * the others get their earlier flow. Only the excess that this leaves has to be routed.
 */
public final class WarmStart {
    /** Stands for a node that the earlier network lacked. A new arc of unlimited capacity must end at such a node. */
    public static final int NEW = -1;

    private static final long UNKNOWN = Long.MAX_VALUE;

    private final Residual earlier;
    private final int[] room;

    WarmStart(Residual earlier) {
        this.earlier = earlier;
        room = earlier.room.clone();
    }

    void applyTo(Residual graph, FlowNetwork network, int[] earlierNode) {
        setPotentials(graph, network, earlierNode);
        // By earlier node: the flow to it from the node at hand.
        int[] flowTo = new int[earlier.nodeCount];
        for (int node = 0; node < graph.nodeCount; node++) {
            noteFlows(earlierNode[node], flowTo, 1);
            for (int slot = graph.firstSlot[node]; slot < graph.firstTwin[node]; slot++) {
                int head = earlierNode[graph.head[slot]];
                long cost = graph.reducedCost(node, slot);
                int flow = cost < 0
                        ? graph.roomAt(slot)
                        : cost > 0 || head == NEW ? 0 : Math.min(flowTo[head], graph.roomAt(slot));
                graph.push(slot, flow);
                graph.excess[node] -= flow;
                graph.excess[graph.head[slot]] += flow;
            }
            noteFlows(earlierNode[node], flowTo, 0);
        }
    }

    /** A new node gets the highest potential at which no arc into it is negative. */
    private void setPotentials(Residual graph, FlowNetwork network, int[] earlierNode) {
        long[] potential = graph.potential;
        Arrays.setAll(potential, node -> earlierNode[node] == NEW ? UNKNOWN : earlier.potential[earlierNode[node]]);
        for (boolean changed = true; changed; ) {
            changed = false;
            for (int arc = 0; arc < network.arcCount; arc++) {
                int head = network.heads[arc];
                long tail = potential[network.tails[arc]];
                if (earlierNode[head] == NEW && tail != UNKNOWN && tail + network.costs[arc] < potential[head]) {
                    potential[head] = tail + network.costs[arc];
                    changed = true;
                }
            }
        }
        long highest =
                Arrays.stream(potential).filter(known -> known != UNKNOWN).max().orElse(0);
        Arrays.setAll(potential, node -> Math.min(potential[node], highest));
    }

    private void noteFlows(int tail, int[] flowTo, int times) {
        for (int slot = tail == NEW ? 0 : earlier.firstSlot[tail];
                tail != NEW && slot < earlier.firstTwin[tail];
                slot++) {
            flowTo[earlier.head[slot]] = times * room[earlier.edge[slot] ^ 1];
        }
    }
}
