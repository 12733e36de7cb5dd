package dev.allot.core.flow;

import dev.allot.core.IntList;
import java.util.Arrays;
import java.util.BitSet;

/**
 * The residual graph, which holds the changes that can still be made to a flow. Arc {@code a} makes two <i>edges</i>.
 * Edge {@code 2a} runs forwards, and its room is the capacity that is left. Its <i>twin</i> {@code 2a + 1} runs
 * backwards, and its room is the flow that can be undone. So an arc of capacity 5 that carries 2 has rooms of 3 and 2.
 *
 * <p>The edges that leave a node stand in consecutive <i>slots</i>: first its own arcs, then the twins of incoming
 * arcs.
 */
final class Residual {
    final int nodeCount;

    /** By node, with one more entry for the total. */
    final int[] firstSlot;

    /** By node: where its own arcs end and the twins of incoming arcs begin. */
    final int[] firstTwin;

    /** By node: the supply that is not yet routed or, if negative, the demand that is not yet met. */
    final int[] excess;

    /** By node. No edge with room has a negative {@link #reducedCost}. */
    final long[] potential;

    // By slot. Most slots are passed over on their head alone, so the rest stays in the order of the arcs.
    final int[] head;
    final int[] edge;

    /** By edge. */
    final int[] room;

    /** Whether some arc began with flow. */
    final boolean startedFull;

    /** By arc. */
    private long[] costs;

    private final int[] quanta;

    Residual(FlowNetwork network) {
        nodeCount = network.nodeCount;
        excess = Arrays.copyOf(network.supplies, nodeCount);
        potential = new long[nodeCount];
        startedFull = !network.full.isEmpty();
        costs = network.costs;
        quanta = network.quanta;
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

        head = new int[2 * arcCount];
        edge = new int[head.length];
        room = new int[head.length];
        int[] nextSlot = firstSlot.clone();
        int[] nextTwin = firstTwin.clone();
        for (int arc = 0; arc < arcCount; arc++) {
            int forward = nextSlot[network.tails[arc]]++;
            int backward = nextTwin[network.heads[arc]]++;
            head[forward] = network.heads[arc];
            head[backward] = network.tails[arc];
            edge[forward] = 2 * arc;
            edge[backward] = 2 * arc + 1;
            room[2 * arc] = network.capacities[arc];
        }
        for (int i = 0; i < network.full.size(); i++) {
            int arc = network.full.get(i);
            room[2 * arc] = 0;
            room[2 * arc + 1] = network.capacities[arc];
            excess[network.tails[arc]] -= network.capacities[arc];
            excess[network.heads[arc]] += network.capacities[arc];
        }
    }

    void useCosts(long[] others) {
        costs = others;
        Arrays.fill(potential, 0);
    }

    /**
     * Restricts the graph to flows that are as cheap as the present, cheapest one. By complementary slackness, all such
     * flows agree on every arc whose reduced cost is not zero, so those arcs are closed. The others are emptied, to be
     * routed again under other costs.
     *
     * @return by arc, the flow that a closed arc keeps
     */
    int[] closeSettledArcs() {
        int[] kept = new int[room.length / 2];
        for (int node = 0; node < nodeCount; node++) {
            for (int slot = firstSlot[node]; slot < firstTwin[node]; slot++) {
                int flow = flowAt(slot);
                if (reducedCost(node, slot) == 0) {
                    push(slot, -flow);
                    excess[node] += flow;
                    excess[head[slot]] -= flow;
                } else {
                    kept[edge[slot] >> 1] = flow;
                    room[edge[slot]] = 0;
                    room[edge[slot] ^ 1] = 0;
                }
            }
        }
        return kept;
    }

    /** The side of the minimum cut with the excess that is left, once no more can be routed. */
    BitSet reachedByExcess() {
        BitSet reached = new BitSet(nodeCount);
        IntList next = new IntList();
        for (int node = 0; node < nodeCount; node++) {
            if (excess[node] > 0) {
                reached.set(node);
                next.add(node);
            }
        }
        while (!next.isEmpty()) {
            int node = next.removeLast();
            for (int slot = firstSlot[node]; slot < firstSlot[node + 1]; slot++) {
                if (!reached.get(head[slot]) && roomAt(slot) > 0) {
                    reached.set(head[slot]);
                    next.add(head[slot]);
                }
            }
        }
        return reached;
    }

    int roomAt(int slot) {
        return room[edge[slot]];
    }

    /** The room in the opposite direction, which for one of the node's own arcs is its flow. */
    int flowAt(int slot) {
        return room[edge[slot] ^ 1];
    }

    int quantumAt(int slot) {
        return quanta[edge[slot] >> 1];
    }

    long reducedCost(int node, int slot) {
        long cost = costs[edge[slot] >> 1];
        return ((edge[slot] & 1) == 0 ? cost : -cost) + potential[node] - potential[head[slot]];
    }

    void push(int slot, int amount) {
        room[edge[slot]] -= amount;
        room[edge[slot] ^ 1] += amount;
    }
}
