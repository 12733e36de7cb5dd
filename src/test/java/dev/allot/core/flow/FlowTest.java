package dev.allot.core.flow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.ortools.Loader;
import com.google.ortools.graph.MaxFlow;
import com.google.ortools.graph.MinCostFlow;
import dev.allot.core.Budget;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Seeded networks with cycles, parallel arcs and nodes that nothing reaches, solved by OR-Tools too. */
class FlowTest {
    private static final int NETWORKS = 2000;

    static {
        Loader.loadNativeLibraries();
    }

    private record Arc(int tail, int head, int capacity, long cost, int quantum) {}

    private record Sample(int[] supplies, List<Arc> arcs) {
        static Sample of(int seed, long dearest) {
            SplittableRandom random = new SplittableRandom(seed);
            int nodes = 2 + random.nextInt(14);
            int[] supplies = new int[nodes];
            for (int units = random.nextInt(40); units > 0; units--) {
                supplies[random.nextInt(1 + nodes / 3)]++;
                supplies[nodes - 1 - random.nextInt(1 + nodes / 3)]--;
            }
            List<Arc> arcs = Stream.generate(() -> new Arc(
                            random.nextInt(nodes),
                            random.nextInt(nodes),
                            random.nextInt(25),
                            random.nextLong(dearest + 1),
                            1 + random.nextInt(9)))
                    .limit(random.nextInt(8 * nodes))
                    .filter(arc -> arc.tail != arc.head)
                    .toList();
            return new Sample(supplies, arcs);
        }

        FlowNetwork network() {
            FlowNetwork network = new FlowNetwork(0, 0, Budget.UNLIMITED);
            Arrays.stream(supplies).forEach(network::addNode);
            arcs.forEach(arc -> network.addArc(arc.tail, arc.head, arc.capacity, arc.cost, arc.quantum));
            return network;
        }

        /** By node: the supply that the flows leave unrouted. */
        int[] excess(int[] flows) {
            int[] excess = supplies.clone();
            for (int i = 0; i < flows.length; i++) {
                assertThat(flows[i]).isBetween(0, arcs.get(i).capacity);
                excess[arcs.get(i).tail] -= flows[i];
                excess[arcs.get(i).head] += flows[i];
            }
            return excess;
        }

        int[] flows(Flow flow) {
            return IntStream.range(0, arcs.size())
                    .map(arc -> flow.take(arc, FlowNetwork.UNLIMITED))
                    .toArray();
        }
    }

    @Test
    void theLargestFlowAndItsCutEqualOrTools() {
        for (int seed = 0; seed < NETWORKS; seed++) {
            Sample sample = Sample.of(seed, 0);
            int source = sample.supplies.length;
            MaxFlow theirs = new MaxFlow();
            sample.arcs.forEach(arc -> theirs.addArcWithCapacity(arc.tail, arc.head, arc.capacity));
            for (int node = 0; node < source; node++) {
                theirs.addArcWithCapacity(source, node, Math.max(0, sample.supplies[node]));
                theirs.addArcWithCapacity(node, source + 1, Math.max(0, -sample.supplies[node]));
            }
            theirs.solve(source, source + 1);

            Flow flow = Flow.largest(sample.network());
            int cut = IntStream.range(0, source)
                            .map(node -> Math.max(
                                    0, flow.isOversupplied(node) ? -sample.supplies[node] : sample.supplies[node]))
                            .sum()
                    + sample.arcs.stream()
                            .filter(arc -> flow.isOversupplied(arc.tail) && !flow.isOversupplied(arc.head))
                            .mapToInt(Arc::capacity)
                            .sum();
            int routed = surplus(sample.supplies) - surplus(sample.excess(sample.flows(flow)));

            assertThat(routed)
                    .as("seed %d", seed)
                    .isEqualTo(theirs.getOptimalFlow())
                    .isEqualTo(cut);
            theirs.delete();
        }
    }

    private static int surplus(int[] supplies) {
        return Arrays.stream(supplies).filter(supply -> supply > 0).sum();
    }

    @ParameterizedTest
    @ValueSource(longs = {3, 1_000_000_000_000L})
    void theCheapestFlowEqualsOrTools(long dearest) {
        int feasible = 0;
        for (int seed = 0; seed < NETWORKS; seed++) {
            Sample sample = Sample.of(seed, dearest);
            MinCostFlow theirs = new MinCostFlow();
            sample.arcs.forEach(
                    arc -> theirs.addArcWithCapacityAndUnitCost(arc.tail, arc.head, arc.capacity, arc.cost));
            IntStream.range(0, sample.supplies.length)
                    .forEach(node -> theirs.setNodeSupply(node, sample.supplies[node]));

            FlowNetwork network = sample.network();
            for (int arc = 0; arc < sample.arcs.size(); arc++) {
                if (seed % 2 == 1 && sample.arcs.get(arc).cost == 0) {
                    network.startFull(arc);
                }
            }

            if (theirs.solve() == MinCostFlow.Status.OPTIMAL) {
                feasible++;
                int[] flows = sample.flows(Flow.cheapest(network));
                assertThat(sample.excess(flows)).as("seed %d", seed).containsOnly(0);
                assertThat(IntStream.range(0, flows.length)
                                .mapToLong(i -> flows[i] * sample.arcs.get(i).cost)
                                .sum())
                        .as("seed %d", seed)
                        .isEqualTo(theirs.getOptimalCost());
            } else {
                assertThatThrownBy(() -> Flow.cheapest(network)).isInstanceOf(IllegalArgumentException.class);
            }
            theirs.delete();
        }
        assertThat(feasible).isBetween(NETWORKS / 4, NETWORKS - 100);
    }
}
