package dev.allot.core.flow;

import dev.allot.core.Budget;
import dev.allot.core.IntList;
import java.util.Arrays;

/** Nodes with a supply (or, if negative, a demand), and the arcs between them. {@link Flow} solves it. */
public final class FlowNetwork {
    public static final int UNLIMITED = Integer.MAX_VALUE;

    // These include the memory that solving the network and following its flow will take.
    private static final long BYTES_PER_NODE = 80;
    private static final long BYTES_PER_ARC = 80;

    private final Budget budget;

    int nodeCount;
    int[] supplies;

    int arcCount;
    int[] tails;
    int[] heads;
    int[] capacities;
    int[] quanta;
    long[] costs;
    /** By arc, or empty for none. */
    long[] priorCosts = new long[0];

    /** The arcs that begin full. */
    final IntList full = new IntList();

    /** The counts are only a guess that saves copying. */
    public FlowNetwork(int expectedNodes, int expectedArcs, Budget budget) {
        this.budget = budget;
        announce(expectedNodes, expectedArcs);
        supplies = new int[expectedNodes + 1];
        tails = new int[expectedArcs + 1];
        heads = new int[tails.length];
        capacities = new int[tails.length];
        quanta = new int[tails.length];
        costs = new long[tails.length];
    }

    /** Nodes count up from 0. */
    public int addNode(int supply) {
        if (nodeCount == supplies.length) {
            int length = nodeCount + nodeCount / 2 + 16;
            announce(length, tails.length);
            supplies = Arrays.copyOf(supplies, length);
        }
        supplies[nodeCount] = supply;
        return nodeCount++;
    }

    public int addArc(int tail, int head, int capacity, long cost) {
        return addArc(tail, head, capacity, cost, UNLIMITED);
    }

    /**
     * Adds an arc and returns its index.
     *
     * @param cost of a unit of flow, 0 or more
     * @param quantum the most that the arc takes before its siblings get a turn. It decides only between equally cheap
     *     flows: small quanta share the flow out, where large ones would heap it on the first arc.
     */
    public int addArc(int tail, int head, int capacity, long cost, int quantum) {
        if (arcCount == tails.length) {
            grow(arcCount + arcCount / 2 + 16);
        }
        tails[arcCount] = tail;
        heads[arcCount] = head;
        capacities[arcCount] = capacity;
        costs[arcCount] = cost;
        quanta[arcCount] = quantum;
        return arcCount++;
    }

    public void widen(int arc, int capacity) {
        capacities[arc] += capacity;
    }

    /** Has the search begin with an arc full. It must cost nothing, and may still lose its flow. */
    public void startFull(int arc) {
        full.add(arc);
    }

    /**
     * Gives an arc a cost of higher priority, 0 or more. The flow first minimises these, and ordinary costs only break
     * the ties.
     */
    public void setPriorCost(int arc, long cost) {
        if (arc >= priorCosts.length) {
            priorCosts = Arrays.copyOf(priorCosts, tails.length);
        }
        priorCosts[arc] = cost;
    }

    private void announce(int nodes, int arcs) {
        budget.reserve(Budget.Use.FLOW_NETWORK, BYTES_PER_NODE * nodes + BYTES_PER_ARC * arcs);
    }

    private void grow(int length) {
        announce(supplies.length, length);
        tails = Arrays.copyOf(tails, length);
        heads = Arrays.copyOf(heads, length);
        capacities = Arrays.copyOf(capacities, length);
        quanta = Arrays.copyOf(quanta, length);
        costs = Arrays.copyOf(costs, length);
    }

    public int nodeCount() {
        return nodeCount;
    }
}
