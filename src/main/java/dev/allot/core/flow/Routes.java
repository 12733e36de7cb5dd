package dev.allot.core.flow;

import dev.allot.core.IntList;

/**
 * Follows a flow unit by unit. Successive units leave a node by its arcs in proportion to their flows. If the arcs to A
 * and B carry 4 and 2, the units go to A, B, A, A, B, A. So any run of units, such as one topic's partitions, is shared
 * out nearly as the whole is.
 */
public final class Routes {
    private final Residual graph;

    /** By node: where each of its units goes. Made on first use. */
    private final int[][] schedules;

    private final int[] sent;

    Routes(Residual graph) {
        this.graph = graph;
        schedules = new int[graph.nodeCount][];
        sent = new int[graph.nodeCount];
    }

    /** Where the node's next unit goes. */
    public int next(int node) {
        if (sent[node] == 0) {
            schedules[node] = schedule(node);
        }
        int[] schedule = schedules[node];
        int unit = sent[node]++;
        return schedule[schedule.length == 1 ? 0 : unit];
    }

    /** Unit k of an arc with flow f is due at (k + ½) / f. A counting sort puts the units in that order. */
    private int[] schedule(int node) {
        IntList used = new IntList();
        int total = 0;
        for (int slot = graph.firstSlot[node]; slot < graph.firstTwin[node]; slot++) {
            if (graph.flowAt(slot) > 0) {
                used.add(slot);
                total += graph.flowAt(slot);
            }
        }
        if (used.size() == 1) {
            return new int[] {graph.head[used.get(0)]};
        }
        int[] position = new int[total + 1];
        for (int i = 0; i < used.size(); i++) {
            int flow = graph.flowAt(used.get(i));
            double pace = (double) total / flow;
            for (int unit = 0; unit < flow; unit++) {
                position[due(unit, pace) + 1]++;
            }
        }
        for (int due = 0; due < total; due++) {
            position[due + 1] += position[due];
        }
        int[] schedule = new int[total];
        for (int i = 0; i < used.size(); i++) {
            int flow = graph.flowAt(used.get(i));
            double pace = (double) total / flow;
            for (int unit = 0; unit < flow; unit++) {
                schedule[position[due(unit, pace)]++] = graph.head[used.get(i)];
            }
        }
        return schedule;
    }

    private static int due(int unit, double pace) {
        return (int) ((unit + 0.5) * pace);
    }
}
