package dev.allot.cluster.watch;

import static dev.allot.testing.Api.json;

import dev.allot.testing.Api;
import dev.allot.testing.TestService;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** A model group with a client, a protocol, racks, capacities and joins, whose operator does what the advice says. */
final class AdvisedGroup {
    private static final double SPEED = 200;

    enum Trouble {
        NONE,
        HOT_KEYS,
        TOO_FEW_MEMBERS,
        HALF_SPEED_POD
    }

    final ModelGroup group;
    final Trouble trouble;
    final String client;
    final boolean isManaged;
    final boolean hasRacks;
    final boolean isJoined;
    String protocol;
    String assignor;

    private final Api api;
    private final Map<ModelGroup.Worker, Double> capacities = new HashMap<>();

    /** The service must host Kafka's own assignors, each under "kafka-" and its name. */
    AdvisedGroup(int seed, Api api) {
        this.api = api;
        Random random = new Random(new SplittableRandom(seed).nextLong());
        trouble = List.of(Trouble.values()).get(random.nextInt(Trouble.values().length));
        client = List.of("java", "java", "librdkafka", "librdkafka", "sarama", "kafka-python", "kafkajs")
                .get(random.nextInt(7));
        protocol = List.of("java", "librdkafka").contains(client) && random.nextInt(3) == 0 ? "consumer" : "classic";
        assignor = protocol.equals("consumer") ? "uniform" : client.equals("kafkajs") ? "roundrobin" : "range";
        isManaged = random.nextBoolean();
        hasRacks = random.nextInt(4) == 0;
        isJoined = assignor.equals("range") && random.nextInt(5) == 0;
        int members = random.nextInt(2, 9);
        int size = members * random.nextInt(3, 6) + (random.nextBoolean() ? random.nextInt(members) : 0);
        group = new ModelGroup(seed, size, members, 1, SPEED);
        if (isJoined) {
            group.add(group.cluster.create("u", size), 1);
        }
        if (random.nextInt(5) == 0) {
            group.workers.get(0).speed *= 2;
            capacities.put(group.workers.get(0), 2.0);
        }
        assign();

        double use = random.nextDouble(0.55, 0.8);
        if (trouble == Trouble.HOT_KEYS) {
            int from = random.nextInt(size - 2);
            IntStream.range(0, 3)
                    .forEach(hot -> group.rates[random.nextBoolean() ? from + hot : random.nextInt(size)] =
                            random.nextDouble(3, 6));
            double share = use * SPEED * members / Arrays.stream(group.rates).sum();
            group.multiplyRates(Math.min(
                    share,
                    0.7
                            * SPEED
                            / (isJoined ? 1.3 : 1)
                            / Arrays.stream(group.rates).max().orElseThrow()));
        } else {
            group.multiplyRates((trouble == Trouble.TOO_FEW_MEMBERS ? 2.3 * use : use) / group.peak());
        }
        if (trouble == Trouble.HALF_SPEED_POD) {
            slowPod().speed /= 2;
        }
        group.run(420);
    }

    /** The last has the fewest partitions, and the first the most. A pod with a stated capacity has that. */
    ModelGroup.Worker slowPod() {
        return group.workers.get(group.rates.length % 2 == 0 && capacities.isEmpty() ? 0 : group.workers.size() - 1);
    }

    double capacity(ModelGroup.Worker worker) {
        return capacities.getOrDefault(worker, 1.0);
    }

    /** What the watch has seen, with what only the operator knows. */
    JsonNode advice() {
        ObjectNode request = TestService.sharedBean(JsonMapper.class)
                .valueToTree(group.verdict().imported().request());
        request.set(
                "running",
                json(
                        "{'protocol': '%s', 'assignor': '%s', 'client': '%s', 'brokerPlugins': %s}",
                        protocol, assignor, client, !isManaged));
        return api.post("/comparisons", withTraits(request, true, true)).ok();
    }

    private ObjectNode withTraits(ObjectNode request, boolean seesRacks, boolean seesAll) {
        for (JsonNode member : request.get("members")) {
            int at = IntStream.range(0, group.workers.size())
                    .filter(index ->
                            group.workers.get(index).id.equals(member.get("id").asString()))
                    .findFirst()
                    .orElseThrow();
            ((ObjectNode) member)
                    .put("rack", hasRacks && seesRacks ? "r" + at % 2 : null)
                    .put("capacity", seesAll ? capacities.get(group.workers.get(at)) : null);
            if (request.has("strategy") && assignor.equals("fleet")) {
                // A fleet's workers report the time that they are busy, which shows each one's true speed.
                ((ObjectNode) member).put("capacity", group.workers.get(at).speed / SPEED);
            }
        }
        for (JsonNode topic : request.get("topics")) {
            for (int number = 0;
                    hasRacks && seesRacks && number < topic.get("partitions").asInt();
                    number++) {
                ((ObjectNode) topic)
                        .withArrayProperty("replicaRacks")
                        .addArray()
                        .add("r" + number % 2);
            }
        }
        if (isJoined && seesAll) {
            request.putArray("coPartitioned").addArray().add("t").add("u");
        }
        return request;
    }

    /** Rebalances by the group's assignor, which is shown only what it could know. Kafka's sticky one stands in for uniform. */
    void assign() {
        boolean isFleet = assignor.equals("fleet");
        boolean runsInConsumers = assignor.startsWith("allot-") && protocol.equals("classic");
        String strategy = switch (assignor) {
            case "fleet", "allot-weighted" -> "weighted";
            case "allot-sticky" -> "cooperative-sticky";
            case "allot-spread" -> "spread";
            case "uniform", "sticky" -> "kafka-cooperative-sticky";
            default -> "kafka-" + assignor;
        };
        ObjectNode request = json("{'strategy': '%s', 'previous': {}}", strategy);
        Map<String, List<Integer>> byTopic = IntStream.range(0, group.places.size())
                .boxed()
                .collect(Collectors.groupingBy(at -> group.places.get(at).log.id.topic()));
        byTopic.forEach((name, all) -> {
            ObjectNode topic = request.withArrayProperty("topics")
                    .addObject()
                    .put("name", name)
                    .put("partitions", all.size());
            all.forEach(at -> topic.withArrayProperty("weights").add(group.rates[at]));
        });
        for (ModelGroup.Worker worker : group.workers) {
            request.withArrayProperty("members").addObject().put("id", worker.id);
            worker.held.stream()
                    .filter(at -> group.now > 0)
                    .map(at -> group.places.get(at).log.id)
                    .forEach(id -> request.withObjectProperty("previous")
                            .withObjectProperty(worker.id)
                            .withArrayProperty(id.topic())
                            .add(id.partition()));
        }
        JsonNode assignment = api.assign(withTraits(
                        request, !List.of("uniform", "sticky", "fleet").contains(assignor), runsInConsumers || isFleet))
                .ok()
                .get("assignment");
        for (ModelGroup.Worker worker : group.workers) {
            worker.held.clear();
            assignment
                    .get(worker.id)
                    .forEachEntry((topic, numbers) -> numbers.forEach(
                            number -> worker.held.add(byTopic.get(topic).get(number.asInt()))));
        }
    }

    /** Returns false if the advice names nothing that could be done. */
    boolean follow(JsonNode answer) {
        JsonNode advice = answer.get("recommendation");
        String steps = advice.get("steps").toString();
        if (steps.contains("slow member's machine")) {
            List<String> named = answer.at("/findings/0/members")
                    .valueStream()
                    .map(JsonNode::asString)
                    .toList();
            group.workers.stream()
                    .filter(worker -> named.contains(worker.id))
                    .forEach(worker -> worker.speed = Math.max(worker.speed, SPEED * capacity(worker)));
            return true;
        } else if (advice.has("assignor")) {
            assignor = advice.get("assignor").asString();
            protocol = steps.contains("group.remote.assignor") ? "consumer" : protocol;
        } else if (steps.contains("Allot fleet") || steps.contains("follow the answer of /assignments")) {
            assignor = "fleet";
            protocol = "assign";
        } else if (!advice.has("members")) {
            return false;
        }
        List<List<Integer>> held =
                group.workers.stream().map(worker -> List.copyOf(worker.held)).toList();
        group.resize(advice.path("members").asInt(group.workers.size()));
        for (int at = 0; at < group.workers.size(); at++) {
            group.workers.get(at).held.clear();
            group.workers.get(at).held.addAll(at < held.size() ? held.get(at) : List.of());
        }
        assign();
        return true;
    }

    /** The operator waits until the backlog has been worked off, which the model skips. */
    void settle() {
        group.places.forEach(place -> {
            place.moveTo(place.log.end);
            place.committed = place.log.end;
        });
        group.restartAllot();
        group.run(200);
    }

    @Override
    public String toString() {
        return "%s, %s %s %s%s%s%s%s, %d members, %d partitions"
                .formatted(
                        trouble,
                        client,
                        protocol,
                        assignor,
                        isManaged ? ", managed" : "",
                        hasRacks ? ", racks" : "",
                        isJoined ? ", joined" : "",
                        capacities.isEmpty() ? "" : ", capacities",
                        group.workers.size(),
                        group.rates.length);
    }
}
