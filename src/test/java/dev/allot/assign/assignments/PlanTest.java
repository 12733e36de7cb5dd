package dev.allot.assign.assignments;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.core.group.Group;
import dev.allot.testing.Api;
import dev.allot.testing.RandomGroups;
import dev.allot.testing.Requests;
import dev.allot.testing.RuledGroups;
import dev.allot.testing.TestService;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Carries plans out on simulated workers. */
class PlanTest {
    private static final List<String> STRATEGIES = List.of("cooperative-sticky", "spread", "cooperative-sticky");

    private final Api api = TestService.shared();

    @Test
    void anExactPlanEndsInTheAssignment() {
        int planned = 0;
        for (int seed = 0; seed < 700; seed++) {
            Group group = RuledGroups.of(seed, 12, 6, 20);
            ObjectNode request = Requests.of(group, STRATEGIES.get(seed % 3), new RandomGroups(seed).claims(group));
            Api.Reply reply = api.assign(request);
            if (reply.status() == 400 && seed % 32 != 0) {
                continue; // RulesTest checks which rules are impossible.
            }
            planned++;
            JsonNode answer = reply.ok();
            Workers workers = new Workers(request.get("previous"));

            for (int round = 0; round < answer.get("plan").size(); round++) {
                workers.carryOut(answer, round, () -> true);
                if (round == 0) {
                    JsonNode again = api.assign(request.set("previous", workers.toJson()))
                            .ok();
                    assertThat(again.get("plan").findValues("revoke"))
                            .as("seed %d", seed)
                            .allMatch(JsonNode::isEmpty);
                }
            }
            workers.assertReading(answer.get("assignment"));
        }
        assertThat(planned).isGreaterThan(450);
    }

    @Test
    void aPlanFromHistoryIsSafeAfterAbandonedPlansAndLostHistory() {
        for (int seed = 0; seed < 80; seed++) {
            Random random = new Random(seed);
            // Draining, hosts and racks, which no departure can make impossible.
            Group everybody = RuledGroups.of(2 * seed & ~4, 12, 6, 20);
            Workers workers = new Workers(Api.json("{}"));
            for (int step = 0; step < 8; step++) {
                if (random.nextInt(5) == 0) {
                    api.delete("/groups/plan-" + seed);
                }
                Group group = Group.of(
                        everybody.topics(),
                        everybody.members().stream()
                                .filter(member -> random.nextInt(4) > 0)
                                .toList());
                JsonNode answer = api.assign(
                                Requests.of(group, "cooperative-sticky", null).put("groupId", "plan-" + seed))
                        .ok();
                workers.reading.keySet().retainAll(answer.get("assignment").propertyNames());

                int completeRounds = random.nextInt(3);
                for (int round = 0; round <= completeRounds && round < 2; round++) {
                    workers.carryOut(answer, round, round < completeRounds ? () -> true : random::nextBoolean);
                }
                if (completeRounds == 2) {
                    workers.assertReading(answer.get("assignment"));
                }
            }
        }
    }

    private static final class Workers {
        final Map<String, Set<String>> reading = new TreeMap<>();

        Workers(JsonNode state) {
            state.forEachEntry((id, held) -> reading.put(id, Requests.partitions(held)));
        }

        /** Starts come before stops, which is the worst order that a round allows. */
        void carryOut(JsonNode answer, int index, BooleanSupplier takesPart) {
            JsonNode round = answer.get("plan").get(index);
            round.path("fence").forEach(id -> reading.remove(id.asString()));
            List<String> active = answer.get("assignment").propertyNames().stream()
                    .filter(id -> takesPart.getAsBoolean())
                    .toList();
            for (String id : active) {
                for (String partition : Requests.partitions(round.get("assign").path(id))) {
                    reading.forEach((other, held) -> assertThat(other.equals(id) || !held.contains(partition))
                            .as("%s has two readers", partition)
                            .isTrue());
                    of(id).add(partition);
                }
            }
            for (String id : active) {
                of(id).removeAll(Requests.partitions(round.get("revoke").path(id)));
                if (round.path("releaseOthers").asBoolean()) {
                    of(id).retainAll(
                                    Requests.partitions(answer.get("assignment").get(id)));
                }
            }
        }

        private Set<String> of(String id) {
            return reading.computeIfAbsent(id, key -> new TreeSet<>());
        }

        void assertReading(JsonNode assignment) {
            assignment.propertyNames().forEach(this::of);
            assertThat(reading).isEqualTo(new Workers(assignment).reading);
        }

        ObjectNode toJson() {
            ObjectNode json = Api.json("{}");
            reading.forEach((id, held) -> held.stream()
                    .map(name -> name.split("-"))
                    .forEach(parts -> json.withObjectProperty(id)
                            .withArrayProperty(parts[0])
                            .add(Integer.parseInt(parts[1]))));
            return json;
        }
    }
}
