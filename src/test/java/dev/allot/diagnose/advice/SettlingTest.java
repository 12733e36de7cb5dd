package dev.allot.diagnose.advice;

import static dev.allot.testing.Api.json;
import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.testing.Api;
import dev.allot.testing.TestService;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Advice is followed, and asked for again. The groups are seeded, with racks, hosts, capacities and uneven traffic. */
class SettlingTest {
    private static final int GROUPS = 250;
    private static final double LIMIT = 100_000;

    private final Api api = TestService.shared();

    private static ObjectNode group(Random random, double load) {
        ObjectNode request = json("{}");
        int members = 2 + random.nextInt(6);
        boolean racks = random.nextBoolean();
        boolean hosts = random.nextInt(4) == 0;
        boolean larger = random.nextInt(3) == 0;
        for (int member = 0; member < members; member++) {
            request.withArrayProperty("members")
                    .addObject()
                    .put("id", "m" + member)
                    .put("rack", racks ? "r" + random.nextInt(3) : null)
                    .put("host", hosts ? "h" + random.nextInt(2) : null)
                    .put("capacity", larger && member == 0 ? 3 : 1);
        }
        int topics = 1 + random.nextInt(3);
        int partitions = 4 * members + random.nextInt(6);
        double skew = random.nextInt(3);
        for (int topic = 0; topic < topics; topic++) {
            ObjectNode described = request.withArrayProperty("topics")
                    .addObject()
                    .put("name", "t" + topic)
                    .put("partitions", partitions);
            for (int number = 0; number < partitions; number++) {
                described
                        .withArrayProperty("weights")
                        .add(Math.rint(load
                                * LIMIT
                                * members
                                / topics
                                / partitions
                                * (1 + skew * (random.nextDouble() - 0.5) * 0.9)));
                described.withArrayProperty("replicaRacks").addArray().add("r" + random.nextInt(3));
                request.withObjectProperty("previous")
                        .withObjectProperty("m" + Math.min(random.nextInt(members), random.nextInt(3 * members)))
                        .withArrayProperty("t" + topic)
                        .add(number);
            }
        }
        String client = List.of("java", "java", "librdkafka", "connect", "franz-go", "kafka-python")
                .get(random.nextInt(6));
        boolean brokerSide = client.equals("java") && random.nextInt(3) == 0;
        request.putObject("running")
                .put("protocol", brokerSide ? "consumer" : "classic")
                .put("assignor", "range")
                .put("client", client);
        return request;
    }

    /** Each member reads what it can of its traffic, and has been at it for ten samples. */
    private static ObjectNode withReadings(ObjectNode request) {
        request.get("topics")
                .forEach(topic -> List.of("consumed", "lag")
                        .forEach(field -> ((ObjectNode) topic)
                                .set(field, topic.get("weights").deepCopy())));
        for (JsonNode member : request.get("members")) {
            JsonNode held = request.get("previous").path(member.get("id").asString());
            double share = Math.min(1, LIMIT * member.path("capacity").asDouble(1) / load(request, held));
            request.get("topics")
                    .forEach(topic -> held.path(topic.get("name").asString()).forEach(number -> {
                        double weight = topic.get("weights").get(number.asInt()).asDouble();
                        ((ArrayNode) topic.get("consumed")).set(number.asInt(), Math.rint(share * weight));
                        ((ArrayNode) topic.get("lag")).set(number.asInt(), Math.rint(10 * (1 - share) * weight));
                    }));
        }
        return request;
    }

    private static double load(JsonNode request, JsonNode held) {
        return request.get("topics")
                .valueStream()
                .flatMapToDouble(topic -> held.path(topic.get("name").asString())
                        .valueStream()
                        .mapToDouble(number ->
                                topic.get("weights").get(number.asInt()).asDouble()))
                .sum();
    }

    private JsonNode compare(JsonNode request) {
        return api.post("/comparisons", request).ok();
    }

    /** The preview stands for the assignor. New members are like the last one. */
    private void follow(ObjectNode request, JsonNode recommendation) {
        ArrayNode members = (ArrayNode) request.get("members");
        while (members.size() < recommendation.path("members").asInt(0)) {
            members.add(
                    ((ObjectNode) members.get(members.size() - 1)).deepCopy().put("id", "m" + members.size()));
        }
        if (recommendation.has("assignor")) {
            ((ObjectNode) request.get("running")).set("assignor", recommendation.get("assignor"));
        }
        if (recommendation.get("steps").toString().contains("group.remote.assignor")) {
            ((ObjectNode) request.get("running")).put("protocol", "consumer");
        }
        request.set(
                "previous",
                api.assign(request.deepCopy()
                                .put("strategy", recommendation.get("strategy").asString()))
                        .ok()
                        .get("assignment"));
    }

    @Test
    void onceASwitchHasBeenMadeOnlyWhatItWasSaidNotToMendRemains() {
        int kept = 0;
        int tradeOffs = 0;
        for (int seed = 0; seed < GROUPS; seed++) {
            ObjectNode request = group(new Random(new SplittableRandom(seed).nextLong()), 0.5);
            JsonNode first = compare(request).get("recommendation");
            if (first.get("action").asString().equals("switch")) {
                follow(request, first);
                JsonNode second = compare(request);
                String story = "seed %d: %s then %s".formatted(seed, first.get("reasons"), second.get("findings"));

                assertThat(second.at("/recommendation/action").asString())
                        .as(story)
                        .isIn("keep", "investigate");
                second.get("findings")
                        .findValuesAsString("code")
                        .forEach(code -> assertThat(first.get("reasons").toString())
                                .as(story)
                                .contains("does not mend " + code));
                kept += second.get("findings").isEmpty() ? 1 : 0;
                tradeOffs += second.at("/recommendation/reasons").toString().contains("less even load") ? 1 : 0;
            }
        }
        assertThat(kept).isGreaterThan(GROUPS / 3);
        assertThat(tradeOffs).isPositive();
    }

    @Test
    void theStepsOfScalingTogetherEndTheLag() {
        int scaled = 0;
        for (int seed = 0; seed < GROUPS; seed++) {
            ObjectNode request = withReadings(group(new Random(new SplittableRandom(seed).nextLong()), 1.5));
            JsonNode advice = compare(request).get("recommendation");
            if (advice.get("action").asString().equals("scale")) {
                scaled++;
                follow(request, advice);
                assertThat(withReadings(request).get("topics").findValues("lag").stream()
                                .flatMap(JsonNode::valueStream))
                        .as("seed %d: %s", seed, advice.get("reasons"))
                        .allMatch(lag -> lag.asDouble() == 0);
            }
        }
        assertThat(scaled).isGreaterThan(GROUPS / 2);
    }

    @Test
    void otherUnitsChangeNoActionAndEqualCapacitiesNoFindingOrStep() {
        for (int seed = 0; seed < GROUPS / 2; seed++) {
            Random random = new Random(new SplittableRandom(seed).nextLong());
            ObjectNode request = withReadings(group(random, random.nextDouble(0.3, 1.6)));
            JsonNode answer = compare(request);
            JsonNode faster = compare(Scaled.capacities(request, seed % 2 == 0 ? 2 : 0.25));

            assertThat(faster.get("findings")).as("seed %d", seed).isEqualTo(answer.get("findings"));
            // The metrics divide loads by capacity, so beside them the gain is given as a share.
            assertThat(((ObjectNode) faster.get("recommendation")).without("reasons"))
                    .as("seed %d", seed)
                    .isEqualTo(((ObjectNode) answer.get("recommendation")).without("reasons"));
            // Among few records chance explains more, so both have many.
            assertThat(compare(Scaled.rates(request, 4096)).at("/recommendation/action"))
                    .as("seed %d", seed)
                    .isEqualTo(compare(Scaled.rates(request, 8)).at("/recommendation/action"));
        }
    }

    @Test
    void sizingsTakeWhatAMemberCanCarryFromTheReadings() {
        JsonNode answer = api.post("/sizings", json("""
                {'topics': [{'name': 'x', 'partitions': 4, 'weights': [9000, 9000, 9000, 9000], 'consumed': [6000, 6000, 6000, 6000]}],
                 'members': [{'id': 'a'}, {'id': 'b'}], 'previous': {'a': {'x': [0, 1]}, 'b': {'x': [2, 3]}}, 'sampleSeconds': 60}""")).ok();

        assertThat(answer.get("targetRate").asDouble()).isEqualTo(160);
        assertThat(answer.get("membersNeeded").asInt()).isEqualTo(4);
        assertThat(answer.at("/sizes/0/peakRate").asDouble()).isEqualTo(600);
    }
}
