package dev.allot.diagnose.whatif;

import static dev.allot.testing.Api.json;
import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.core.engine.Engine;
import dev.allot.core.group.Claims;
import dev.allot.core.group.Group;
import dev.allot.core.group.Holdings;
import dev.allot.core.group.Member;
import dev.allot.core.strategy.Strategy;
import dev.allot.core.strategy.WeightedStrategy;
import dev.allot.testing.Api;
import dev.allot.testing.RandomGroups;
import dev.allot.testing.Requests;
import dev.allot.testing.TestService;
import dev.allot.testing.WeightedGroups;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

class SimulationTest {
    private final Api api = TestService.shared();

    static ObjectNode fourMembers(boolean isStatic, String events) {
        ObjectNode request = json("""
                {'strategies': ['cooperative-sticky', 'range'], 'topics': [{'name': 'x', 'partitions': 12}, {'name': 'y', 'partitions': 12}],
                 'members': [], 'events': [%s]}""", events);
        IntStream.rangeClosed(1, 4)
                .forEach(i -> request.withArrayProperty("members")
                        .addObject()
                        .put("id", "c" + i)
                        .put("instanceId", isStatic ? "pod-" + i : null));
        return request;
    }

    private static String rollingRestart(int downMs) {
        return IntStream.rangeClosed(1, 4)
                .mapToObj(i -> "{'type': 'restart', 'id': 'c%d', 'downMs': %d}".formatted(i, downMs))
                .collect(Collectors.joining(","));
    }

    private List<JsonNode> totals(ObjectNode request) {
        return api.post("/simulations", request).ok().findValues("totals").stream()
                .<JsonNode>map(totals -> ((ObjectNode) totals).without("balance"))
                .toList();
    }

    @Test
    void aRollingRestartOfDynamicMembers() {
        List<JsonNode> totals = totals(fourMembers(false, rollingRestart(10_000)));

        assertThat(totals.get(0))
                .isEqualTo(json(
                        "{'rebalances': 8, 'generations': 12, 'moved': 24, 'inherited': 24, 'paused': 24, 'unreadPartitionMs': %d}",
                        48 * 3000));
        assertThat(totals.get(1).get("rebalances").asInt()).isEqualTo(8);
        assertThat(totals.get(1).get("generations").asInt()).isEqualTo(8);
        assertThat(totals.get(1).get("paused").asInt()).isEqualTo(168);
    }

    @Test
    void staticMembersRebalanceOnlyIfTheyAreLate() {
        assertThat(totals(fourMembers(true, rollingRestart(10_000))))
                .containsOnly(
                        json(
                                "{'rebalances': 0, 'generations': 0, 'moved': 0, 'inherited': 0, 'paused': 0, 'unreadPartitionMs': 240000}"));
        assertThat(totals(fourMembers(true, rollingRestart(10_000))
                                .put("sessionTimeoutMs", 6000)
                                .put("heartbeatIntervalMs", 1000))
                        .get(0))
                .isEqualTo(json(
                        "{'rebalances': 8, 'generations': 12, 'moved': 24, 'inherited': 24, 'paused': 24, 'unreadPartitionMs': %d}",
                        24 * 6000 + 48 * 1000));
    }

    @Test
    void aCrashWaitsOutTheSessionOnWhatTheMemberHeld() {
        ObjectNode request =
                fourMembers(false, "{'type': 'crash', 'id': 'c1'}").set("previous", json("{'c1': {'x': [0, 1, 99]}}"));

        assertThat(totals(request).get(0).get("unreadPartitionMs").asInt()).isEqualTo(2 * 45_000 + 2 * 3000);
    }

    @Test
    void agreesWithTheSameStepsPostedOneByOne() {
        for (int seed = 0; seed < 25; seed++) {
            RandomGroups groups = new RandomGroups(seed).upTo(6, 3, 8).withRacks(seed % 2 == 0);
            Random random = new Random(seed);
            Group group = seed % 3 == 0
                    ? WeightedGroups.reweighted(groups.fresh(), weight -> 4 * random.nextInt(9))
                    : groups.fresh();
            ObjectNode start = Requests.of(group, null, seed % 4 == 0 ? groups.claims(group) : null);
            Story story = new Story(start.put("explain", seed % 5 < 2), random);

            for (JsonNode result : api.post(
                            "/simulations", start.deepCopy().without("strategy").set("events", story.events))
                    .ok()
                    .get("results")) {
                List<JsonNode> simulated =
                        new ArrayList<>(Stream.ofNullable(result.get("start")).toList());
                result.get("steps").forEach(step -> step.get("rebalances").forEach(simulated::add));
                List<JsonNode> posted = new ArrayList<>();
                for (ObjectNode state : story.states) {
                    ObjectNode request = state.deepCopy()
                            .put("groupId", "story-" + seed + result.get("strategy"))
                            .put("expectedGeneration", posted.size())
                            .set("strategy", result.get("strategy"));
                    posted.add(((ObjectNode) api.assign(posted.isEmpty() ? request : request.without("previous"))
                                    .ok())
                            .retain("assignment", "metrics", "members", "moves"));
                }
                simulated.forEach(each -> each.asObject().remove(List.of("triggers", "unreadPartitionMs")));
                assertThat(simulated).as("seed %d", seed).isEqualTo(posted);
            }
        }
    }

    @Test
    void weightedAnswersTheSameWhenItRemembersItsTargets() {
        for (int seed = 0; seed < 60; seed++) {
            Random random = new Random(seed);
            Group whole = WeightedGroups.reweighted(
                    new RandomGroups(seed)
                            .upTo(6, 3, 15)
                            .withRacks(seed % 2 == 0)
                            .fresh(),
                    weight -> random.nextInt(50));

            Strategy remembering = new WeightedStrategy().forOneGroup();
            Holdings held = new Engine(whole).assign(remembering).toHoldings();
            for (int step = 0; step < 10; step++) {
                List<Member> members = new ArrayList<>(whole.members());
                int index = random.nextInt(members.size());
                switch (random.nextInt(6)) {
                    case 0 -> members.remove(index);
                    case 1 -> members.set(index, members.get(index).withCapacity(2));
                    case 2 -> members.set(index, members.get(index).withRules(null, Member.NO_CAP, true));
                    default -> {}
                }
                Group unowned = Group.of(whole.topics(), members);
                Engine engine = new Engine(unowned.with(new Claims(unowned, held, unowned::indexOf).ownership()));
                held = engine.assign(remembering).toHoldings();

                assertThat(held)
                        .as("seed %d", seed)
                        .usingRecursiveComparison()
                        .isEqualTo(engine.assign(new WeightedStrategy()).toHoldings());
            }
        }
    }

    /** Random events, and the requests that a caller would post for them. */
    private static final class Story {
        final ArrayNode events = Api.JSON.createArrayNode();
        final List<ObjectNode> states = new ArrayList<>();
        private final ObjectNode group;
        private final Set<String> names;
        private final List<ObjectNode> away = new ArrayList<>();

        Story(ObjectNode start, Random random) {
            group = start.deepCopy();
            names = Set.copyOf(group.get("topics").findValuesAsString("name"));
            if (!start.has("previous")) {
                post();
            }
            ArrayNode members = group.withArrayProperty("members");
            for (int step = 0; step < 8; step++) {
                if (members.isEmpty() || (!away.isEmpty() && random.nextBoolean())) {
                    ObjectNode back = away.remove(0);
                    events.addObject().put("type", "join").set("member", back.deepCopy());
                    members.add(back);
                } else if (!happenTo(members, random.nextInt(members.size()), random)) {
                    continue;
                }
                post();
            }
        }

        private void post() {
            states.add(group.deepCopy());
        }

        private Set<String> topicsOf(JsonNode member) {
            return member.has("unsubscribed")
                    ? Set.of()
                    : member.has("topics")
                            ? member.get("topics")
                                    .valueStream()
                                    .map(JsonNode::asString)
                                    .filter(names::contains)
                                    .collect(Collectors.toSet())
                            : names;
        }

        /** Whether it calls for a rebalance. */
        private boolean happenTo(ArrayNode members, int index, Random random) {
            ObjectNode member = (ObjectNode) members.get(index);
            Set<String> before = topicsOf(member);
            String[] id = (member.get("id").asString() + "~0").split("~", -1);
            String type = List.of("leave", "crash", "restart", "subscribe", "unsubscribe", "resize")
                    .get(random.nextInt(6));
            ObjectNode event = events.addObject().put("type", type).put("id", id[0]);
            switch (type) {
                case "restart" -> {
                    event.put("downMs", 60_000);
                    members.remove(index);
                    post();
                    members.add(
                            member.has("instanceId")
                                    ? member
                                    : member.put("id", id[0] + "~" + (Integer.parseInt(id[1]) + 1)));
                }
                case "subscribe" ->
                    member.without("unsubscribed")
                            .set("topics", event.putArray("topics").add("t1"));
                case "unsubscribe" -> member.without("topics").put("unsubscribed", true);
                case "resize" -> grow((ObjectNode) group.at("/topics/0"), event.without("id"));
                default ->
                    away.add(((ObjectNode) members.remove(index))
                            .put("id", member.get("id").asString().replace('~', '_')));
            }
            return switch (type) {
                case "subscribe", "unsubscribe" -> !topicsOf(member).equals(before);
                case "resize" ->
                    members.valueStream()
                            .anyMatch(each ->
                                    topicsOf(each).contains(event.get("topic").asString()));
                default -> true;
            };
        }

        private static void grow(ObjectNode topic, ObjectNode event) {
            int size = topic.get("partitions").asInt() + 1;
            event.put("partitions", size).set("topic", topic.get("name"));
            topic.put("partitions", size);
            if (topic.has("replicaRacks")) {
                topic.withArrayProperty("replicaRacks").addArray();
            }
            if (topic.has("weights")) {
                topic.withArrayProperty("weights")
                        .add(topic.get("weights")
                                .valueStream()
                                .mapToDouble(JsonNode::asDouble)
                                .average()
                                .orElseThrow());
            }
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            /events/0/type              | {'type': 'explode', 'id': 'c1'}
            /events/0/id                | {'type': 'leave'}
            /events/0/downMs            | {'type': 'leave', 'id': 'c1', 'downMs': 5}
            /events/1/id                | {'type': 'leave', 'id': 'c1'}, {'type': 'crash', 'id': 'c1'}
            /events/0/member/id         | {'type': 'join', 'member': {'id': 'c1'}}
            /events/0/member/instanceId | {'type': 'join', 'member': {'id': 'c5', 'instanceId': 'pod-1'}}
            /events/0/topics            | {'type': 'subscribe', 'id': 'c1', 'topics': []}
            /events/0/topic             | {'type': 'resize', 'topic': 'z', 'partitions': 20}
            /events/0/partitions        | {'type': 'resize', 'topic': 'x', 'partitions': 11}
            /events/0/maxSurge          | {'type': 'deploy', 'maxSurge': 0}
            /events/0/maxUnavailable    | {'type': 'deploy', 'maxUnavailable': -1}
            /events/0/events            | {'type': 'together', 'events': []}
            /events/0/events/0/id       | {'type': 'together', 'events': [{'type': 'crash'}]}
            /events/0/events/0/type     | {'type': 'together', 'events': [{'type': 'deploy'}]}
            /events/0/events/1/id       | {'type': 'together', 'events': [{'type': 'restart', 'id': 'c1'}, {'type': 'crash', 'id': 'c1'}]}
            /events/0/events/1/member/instanceId | {'type': 'together', 'events': [{'type': 'leave', 'id': 'c1'}, {'type': 'join', 'member': {'id': 'n', 'instanceId': 'pod-1'}}]}
            """)
    void pointsAtAnEventThatMakesNoSense(String pointer, String events) {
        assertThat(api.post("/simulations", fourMembers(true, events)).pointers())
                .containsExactly(pointer);
    }

    @Test
    void listsEveryEventThatMakesNoSense() {
        assertThat(api.post(
                                "/simulations",
                                fourMembers(true, "{'type': 'leave', 'id': 'x'}, {'type': 'crash', 'id': 'y'}"))
                        .pointers())
                .containsExactly("/events/0/id", "/events/1/id");
    }

    @Test
    void limitsEventsTimesStrategiesTimesSize() {
        String restart = ", {'type': 'restart', 'id': 'c1'}";
        Function<String, String> limitOf = events -> api.post("/simulations", fourMembers(false, events))
                .problem(413)
                .get("limit")
                .asString();

        assertThat(limitOf.apply("{'type': 'resize', 'topic': 'x', 'partitions': 2147483647}"))
                .isEqualTo("allot.limits.partitions");
        assertThat(limitOf.apply("{'type': 'resize', 'topic': 'x', 'partitions': 1000000}" + restart.repeat(10)))
                .isEqualTo("allot.limits.what-if");
        assertThat(limitOf.apply(restart.repeat(10_001).substring(1))).isEqualTo("allot.limits.events");
        assertThat(limitOf.apply(", {'type': 'deploy'}".repeat(2001).substring(1)))
                .isEqualTo("allot.limits.events");
        String crowd = ", {'type': 'together', 'events': [%s]}"
                .formatted(restart.repeat(5000).substring(1));
        assertThat(limitOf.apply(crowd.repeat(2).substring(1))).isEqualTo("allot.limits.events");
        assertThat(limitOf.apply("{'type': 'resize', 'topic': 'x', 'partitions': 1000000}, {'type': 'deploy'}"))
                .isEqualTo("allot.limits.what-if");
    }

    @Test
    void refusesAHeartbeatThatOutlastsTheSession() {
        Api.Reply reply = api.post("/simulations", json("{'topics': [], 'members': [], 'heartbeatIntervalMs': 45000}"));

        assertThat(reply.pointers()).containsExactly("/heartbeatIntervalMs");
    }
}
