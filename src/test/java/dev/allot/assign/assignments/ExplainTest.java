package dev.allot.assign.assignments;

import static dev.allot.core.group.Group.NOBODY;
import static dev.allot.testing.Api.json;
import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.core.group.Group;
import dev.allot.core.group.Member;
import dev.allot.core.group.Ownership;
import dev.allot.core.group.Topic;
import dev.allot.testing.Api;
import dev.allot.testing.Requests;
import dev.allot.testing.RuledGroups;
import dev.allot.testing.TestService;
import dev.allot.testing.Units;
import dev.allot.testing.WeightedGroups;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Works each reason out again from the JSON alone, by the manual's definitions. */
class ExplainTest {
    private static final Map<String, List<String>> AIMS = Map.of(
            "range", List.of(),
            "cooperative-sticky", List.of("balance", "host", "rack"),
            "spread", List.of("balance", "topic-spread", "host", "rack"),
            "weighted", List.of("load", "balance", "host", "rack"));

    private final Api api = TestService.shared();

    private record Part(String topic, int number) {}

    @Test
    void everyReasonFitsItsDefinition() {
        Set<String> seen = new TreeSet<>();
        List<String> strategies = AIMS.keySet().stream().sorted().toList();
        for (int seed = 0; seed < 1500; seed++) {
            SplittableRandom random = new SplittableRandom(seed);
            Group ruled = RuledGroups.of(seed, 6, 4, 8);
            Group group = random.nextBoolean()
                    ? ruled
                    : WeightedGroups.reweighted(ruled, weight -> random.nextInt(9))
                            .joining(ruled.joins());
            String strategy = strategies.get(random.nextInt(4));
            ObjectNode request = Requests.of(group, strategy, null).put("explain", true);
            Map<Part, String> before = new HashMap<>();
            for (Topic topic : group.topics().all()) {
                for (int number = 0; number < topic.partitions(); number++) {
                    int owner = ruled.ownership()
                            .owner(group.topics().first(group.topics().indexOf(topic.name())) + number);
                    if (owner != NOBODY) {
                        String id =
                                owner < 0 ? "gone" : group.members().get(owner).id();
                        before.put(new Part(topic.name(), number), id);
                        request.withObjectProperty("previous")
                                .withObjectProperty(id)
                                .withArrayProperty(topic.name())
                                .add(number);
                    }
                }
            }
            Api.Reply reply = api.assign(request);
            if (reply.status() != 400) {
                seen.addAll(new Definitions(group, before, reply.ok(), AIMS.get(strategy)).check(seed));
            }
        }
        assertThat(seen)
                .containsExactlyInAnyOrder(
                        "owner-left",
                        "unsubscribed",
                        "draining",
                        "over-cap",
                        "co-partitioned",
                        "recomputed",
                        "load",
                        "balance",
                        "topic-spread",
                        "host",
                        "rack",
                        "chain");
    }

    private record Definitions(Group group, Map<Part, String> before, JsonNode answer, List<String> aims) {
        List<String> check(int seed) {
            Map<Part, String> after = new HashMap<>();
            answer.get("assignment")
                    .forEachEntry((id, held) -> held.forEachEntry((topic, numbers) ->
                            numbers.forEach(number -> after.put(new Part(topic, number.asInt()), id))));
            List<JsonNode> expected = after.keySet().stream()
                    .filter(part ->
                            before.containsKey(part) && !before.get(part).equals(after.get(part)))
                    .<JsonNode>map(part -> json(
                            "{'topic': '%s', 'partition': %d, 'from': '%s', 'to': '%s', 'reason': '%s'}",
                            part.topic, part.number, before.get(part), after.get(part), reason(part, after)))
                    .toList();
            assertThat(answer.get("moves")).as("seed %d", seed).containsExactlyInAnyOrderElementsOf(expected);
            for (Member member : group.members()) {
                JsonNode share = answer.get("members").get(member.id());
                assertThat(share.get("partitions").asDouble()).isEqualTo(sum(after, member.id()::equals, part -> 1));
                assertThat(share.get("gained").asDouble())
                        .isEqualTo(sum(
                                after, member.id()::equals, part -> member.id().equals(before.get(part)) ? 0 : 1));
                assertThat(share.get("lost").asDouble())
                        .isEqualTo(sum(
                                before,
                                member.id()::equals,
                                part -> after.getOrDefault(part, member.id()).equals(member.id()) ? 0 : 1));
                assertThat(share.path("load").asDouble(-1))
                        .isEqualTo(group.topics().haveWeights() ? sum(after, member.id()::equals, this::weight) : -1);
            }
            return answer.get("moves").findValuesAsString("reason");
        }

        private String reason(Part part, Map<Part, String> after) {
            String from = before.get(part);
            if (group.indexOf(from) == NOBODY) {
                return "owner-left";
            }
            Member giver = member(from);
            Units units = new Units(group.with(owners()));
            long unitsHeld = IntStream.range(0, units.group.topics().partitionCount())
                    .filter(unit -> units.group.ownership().owner(unit) == group.indexOf(from))
                    .count();
            List<String> set = group.joins().stream()
                    .filter(join -> join.contains(part.topic))
                    .findFirst()
                    .orElse(List.of(part.topic));
            double share = (double) topic(part).partitions()
                    / group.members().stream()
                            .filter(member ->
                                    !member.draining() && set.stream().allMatch(topic -> reads(member, topic)))
                            .count();
            ToDoubleFunction<Part> ofTopic = other -> other.topic.equals(part.topic) ? 1 : 0;
            Predicate<String> onItsHost = id -> id.equals(from)
                    || (giver.host() != null
                            && group.indexOf(id) != NOBODY
                            && giver.host().equals(member(id).host()));
            ToDoubleFunction<Part> measure = aims.contains("load") ? this::weight : other -> 1;

            Map<String, Boolean> holds = new LinkedHashMap<>();
            holds.put("unsubscribed", !reads(giver, part.topic));
            holds.put("draining", giver.draining());
            holds.put("over-cap", unitsHeld > giver.cap());
            holds.put(
                    "co-partitioned",
                    set.stream()
                            .anyMatch(topic ->
                                    !reads(giver, topic) || !from.equals(before.get(new Part(topic, part.number)))));
            holds.put("recomputed", aims.isEmpty());
            Map<String, Boolean> serves = Map.of(
                    "load", sum(after, from::equals, this::weight) < sum(before, from::equals, this::weight),
                    "balance",
                            sum(after, from::equals, other -> 1) < sum(before, from::equals, other -> 1)
                                    && (!aims.contains("load")
                                            || sum(after, after.get(part)::equals, other -> 1)
                                                    < sum(before, from::equals, other -> 1)),
                    "topic-spread",
                            Math.abs(sum(after, from::equals, ofTopic) - share)
                                    < Math.abs(sum(before, from::equals, ofTopic) - share),
                    "host",
                            answer.get("metrics").has("hosts")
                                    && sum(after, onItsHost, measure) < sum(before, onItsHost, measure),
                    "rack", isCrossRack(part, giver) && !isCrossRack(part, member(after.get(part))));
            aims.forEach(aim -> holds.put(aim, serves.get(aim)));
            return holds.keySet().stream().filter(holds::get).findFirst().orElse("chain");
        }

        private Ownership owners() {
            return Ownership.of(group.topics().all().stream()
                    .flatMapToInt(topic -> IntStream.range(0, topic.partitions())
                            .map(number -> group.indexOf(before.getOrDefault(new Part(topic.name(), number), ""))))
                    .toArray());
        }

        private static double sum(Map<Part, String> state, Predicate<String> holder, ToDoubleFunction<Part> amount) {
            return state.keySet().stream()
                    .filter(part -> holder.test(state.get(part)))
                    .mapToDouble(amount)
                    .sum();
        }

        private boolean isCrossRack(Part part, Member member) {
            List<String> racks = topic(part).replicaRacks() == null
                    ? List.of()
                    : topic(part).replicaRacks().get(part.number);
            return member.rack() != null
                    && !racks.isEmpty()
                    && racks.stream().allMatch(rack -> rack != null && !rack.equals(member.rack()));
        }

        private boolean reads(Member member, String topic) {
            return member.subscription().includes(group.topics().indexOf(topic));
        }

        private double weight(Part part) {
            return topic(part).weight(part.number);
        }

        private Topic topic(Part part) {
            return group.topics().get(group.topics().indexOf(part.topic));
        }

        private Member member(String id) {
            return group.members().get(group.indexOf(id));
        }
    }

    @Test
    void anExplanationIsStoredAndReplayed() {
        ObjectNode request = json("""
            {'groupId': 'explained', 'strategy': 'sticky', 'explain': true, 'topics': [{'name': 't', 'partitions': 3, 'weights': [1, 2, 3]}],
             'members': [{'id': 'a', 'host': 'h'}, {'id': 'b', 'host': 'h'}], 'previous': {'z': {'t': [0, 1]}, 'y': {'t': [1]}}}""");
        ObjectNode first = (ObjectNode) api.assign(request).ok();

        assertThat(first.get("moves").findValuesAsString("from")).containsExactly("z", "y");
        assertThat(api.assign(request).ok()).isEqualTo(first.put("replayed", true));
        assertThat(api.assign(request.without("explain")).ok().propertyNames())
                .doesNotContain("replayed", "moves", "members");
    }
}
