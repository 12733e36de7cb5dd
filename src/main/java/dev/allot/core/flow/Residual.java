package dev.allot.core.flow;

import java.util.Arrays;

/**
 * What can still be done to a flow. Each arc has two <i>slots</i>: one at its tail with the room that is left, and a
 * twin at its head with the flow that can be undone. A node's slots stand together, its own arcs first.
 */
final class Residual {
    final int nodeCount;

    /** By node, with one more entry for the total. */
    final int[] firstSlot;

    /** By node: where its own arcs end and the twins of incoming arcs begin. */
    final int[] firstTwin;

    /** By node: the supply that is not yet routed or, if negative, the demand that is not yet met. */
    final int[] excess;

    /** By node. No slot with room has a negative {@link #reducedCost}. */
    final long[] potential;

    final int[] slotOfArc;

    // By slot.
    final int[] head;
    final int[] room;
    final int[] twin;
    final int[] sip;
    final long[] cost;

    Residual(FlowNetwork network) {
        nodeCount = network.nodeCount;
        excess = Arrays.copyOf(network.supplies, nodeCount);
        potential = new long[nodeCount];
        int arcCount = network.arcCount;

        firstSlot = new int[nodeCount + 1];
        firstTwin = new int[nodeCount];
        for (int arc = 0; arc < arcCount; arc++) {
            firstTwin[network.tails[arc]]++;
            firstSlot[network.heads[arc] + 1]++;
        }
        for (int node = 0; node < nodeCount; node++) {
            firstTwin[node] += firstSlot[node];
            firstSlot[node + 1] += firstTwin[node];
        }

        slotOfArc = new int[arcCount];
        head = new int[2 * arcCount];
        room = new int[head.length];
        twin = new int[head.length];
        sip = new int[head.length];
        cost = new long[head.length];
        int[] nextSlot = firstSlot.clone();
        int[] nextTwin = firstTwin.clone();
        for (int arc = 0; arc < arcCount; arc++) {
            int forward = nextSlot[network.tails[arc]]++;
            int backward = nextTwin[network.heads[arc]]++;
            slotOfArc[arc] = forward;
            head[forward] = network.heads[arc];
            head[backward] = network.tails[arc];
            room[forward] = network.capacities[arc];
            twin[forward] = backward;
            twin[backward] = forward;
            sip[forward] = network.sips[arc];
            sip[backward] = network.sips[arc];
            cost[forward] = network.costs[arc];
            cost[backward] = -network.costs[arc];
        }
    }

    long reducedCost(int node, int slot) {
        return cost[slot] + potential[node] - potential[head[slot]];
    }

    int flow(int slot) {
        return room[twin[slot]];
    }
}
