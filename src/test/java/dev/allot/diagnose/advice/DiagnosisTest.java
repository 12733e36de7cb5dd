package dev.allot.diagnose.advice;

import static dev.allot.testing.Api.json;
import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.testing.Api;
import dev.allot.testing.TestService;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Seeded groups of 3 to 120 members with a known trouble, read twice about a minute apart. Traffic differs by partition, and
 * each member commits every 5 seconds at its own moment.
 */
class DiagnosisTest {
    private static final double COMMIT_INTERVAL = 5;

    private final Api api = TestService.shared();

    /** Rates are in records a second. */
    private static final class World {
        final Random random;
        final int members;
        final int each;
        final double[] rates;
        final double[] speeds;
        int stuck = -1;
        int silent = -1;
        double window;

        /** Whether its trouble is older than the first reading. */
        boolean lasting;

        World(int seed) {
            random = new Random(new SplittableRandom(seed).nextLong());
            members = List.of(3, 5, 12, 40, 120).get(seed % 5);
            window = 60 + COMMIT_INTERVAL * random.nextDouble();
            each = 4 + random.nextInt(9);
            double rate = Math.pow(10, 1 + 3 * random.nextDouble());
            rates = random.doubles((long) members * each, 0.95 * rate, 1.05 * rate)
                    .toArray();
            speeds = random.doubles(members, 1.9 * rate * each, 2.1 * rate * each)
                    .toArray();
        }

        ObjectNode request() {
            ObjectNode request =
                    json("{'running': {'protocol': 'classic', 'assignor': 'cooperative-sticky', 'client': 'java'}}");
            ObjectNode topic =
                    request.putArray("topics").addObject().put("name", "t").put("partitions", rates.length);
            double troubledFor = random.nextBoolean() && !lasting ? window : 10 * window;
            if (window < 60) {
                request.put("sampleSeconds", window);
            }
            for (int member = 0; member < members; member++) {
                request.withArrayProperty("members").addObject().put("id", "m" + member);
                double served = Math.min(
                        1,
                        speeds[member]
                                / Arrays.stream(rates, member * each, (member + 1) * each)
                                        .sum());
                double uncommittedThen = COMMIT_INTERVAL * random.nextDouble();
                double uncommittedNow = (uncommittedThen + window) % COMMIT_INTERVAL;
                for (int partition = member * each; partition < (member + 1) * each; partition++) {
                    double read = partition == stuck || member == silent ? 0 : served * rates[partition];
                    request.withObjectProperty("previous")
                            .withObjectProperty("m" + member)
                            .withArrayProperty("t")
                            .add(partition);
                    topic.withArrayProperty("weights").add(Math.rint(window * rates[partition]));
                    topic.withArrayProperty("consumed")
                            .add(Math.rint(read * (window + uncommittedThen - uncommittedNow)));
                    topic.withArrayProperty("lag")
                            .add(Math.rint((rates[partition] - read) * troubledFor + read * uncommittedNow));
                }
            }
            return request;
        }
    }

    private void expect(Consumer<World> trouble, String action, Consumer<JsonNode> more, String... codes) {
        for (int seed = 0; seed < 40; seed++) {
            World world = new World(seed);
            trouble.accept(world);
            JsonNode answer = api.post("/comparisons", world.request()).ok();

            assertThat(answer.get("findings").findValuesAsString("code"))
                    .as("seed %d", seed)
                    .containsExactly(codes);
            assertThat(answer.at("/recommendation/action").asString())
                    .as("seed %d", seed)
                    .isEqualTo(action);
            more.accept(answer);
        }
    }

    private static Consumer<JsonNode> names(String member) {
        return answer -> assertThat(
                        answer.at("/findings/0/members").valueStream().map(JsonNode::asString))
                .containsExactly(member);
    }

    @Test
    void aHealthyGroupIsToldToChangeNothing() {
        expect(
                world -> {},
                "keep",
                answer -> assertThat(answer.at("/recommendation/steps")).isEmpty());
    }

    @Test
    void theTimingOfCommitsIsNoTroubleInFifteenSeconds() {
        for (int seed = 0; seed < 40; seed++) {
            World world = new World(seed);
            world.window -= 45;
            assertThat(api.post("/comparisons", world.request())
                            .ok()
                            .get("findings")
                            .findValuesAsString("code"))
                    .isSubsetOf("unclear");
        }
    }

    @Test
    void aProducerWithoutKeysMakesNoHotOnes() {
        // It fills a batch for one partition, and then draws the next.
        expect(
                world -> {
                    Arrays.fill(world.rates, 0);
                    Arrays.fill(world.speeds, 1e6);
                    world.random
                            .ints((1L + world.random.nextInt(20)) * world.rates.length, 0, world.rates.length)
                            .forEach(partition -> world.rates[partition] += 150 / world.window);
                },
                "keep",
                answer -> {});
    }

    @Test
    void aMemberThatHasNotFinishedABatchIsNoStuckPartition() {
        expect(world -> world.silent = 1, "investigate", names("m1"), "slow-member");
    }

    @Test
    void membersJustPastTheirLimitAreNotCalledSlow() {
        expect(
                world -> {
                    double rate = 100 * world.rates[0];
                    for (int member = 0; member < world.members; member++) {
                        double share = member == 0 ? 1.6 : 0.2 + 0.95 * Math.pow((double) member / world.members, 2);
                        Arrays.fill(world.rates, member * world.each, (member + 1) * world.each, share * rate);
                        world.speeds[member] = rate * world.each;
                    }
                },
                "switch",
                answer -> {},
                "uneven-load");
    }

    @Test
    void aHandfulOfRecordsDecidesNothing() {
        expect(
                world -> Arrays.setAll(world.rates, partition -> Math.pow(world.random.nextDouble(), 4) / 4),
                "keep",
                answer -> {});
    }

    @Test
    void hotKeysCallForWeighted() {
        expect(
                world -> IntStream.range(0, world.each).forEach(partition -> world.rates[partition] *= 3),
                "switch",
                names("m0")
                        .andThen(answer -> assertThat(
                                        answer.at("/recommendation/strategy").asString())
                                .isEqualTo("weighted")),
                "uneven-load");
    }

    @Test
    void aSlowMemberIsNoHotPartition() {
        expect(
                world -> world.speeds[1] *= 0.1 + 0.25 * world.random.nextDouble(),
                "investigate",
                names("m1"),
                "slow-member");
    }

    @Test
    void oneLaggardsPaceIsNotTakenForEverybodys() {
        for (int seed = 0; seed < 200; seed++) {
            World world = new World(seed);
            double usual = Arrays.stream(world.rates, 0, world.each).sum();
            double hotter = 1.4 + 2 * world.random.nextDouble();
            double share = 0.6 + 0.25 * world.random.nextDouble();
            IntStream.range(0, world.each).forEach(partition -> world.rates[partition] *= hotter);
            world.speeds[0] = share * usual;
            JsonNode answer = api.post("/comparisons", world.request()).ok();

            assertThat(answer.get("findings").findValuesAsString("code"))
                    .as("seed %d", seed)
                    .doesNotContain("falling-behind")
                    .containsAnyOf(share < 0.7 ? "slow-member" : "uneven-load", "slow-member");
            names("m0").accept(answer);
        }
    }

    @Test
    void aGroupThatIsTooSmallScalesDespiteAHeavyPartition() {
        expect(
                world -> {
                    Arrays.setAll(world.speeds, member -> 0.35 * world.speeds[member]);
                    world.lasting = true;
                    world.rates[0] = 1.5 * world.speeds[0];
                },
                "scale",
                answer -> {
                    assertThat(answer.at("/recommendation/steps").toString()).contains("more consumer", "which keys");
                    // The others still get room to catch up: 1 / 0.7 / 0.8 is 1.8.
                    assertThat(answer.at("/recommendation/members").asDouble()
                                    / answer.at("/current/metrics/balance/members")
                                            .asDouble())
                            .isGreaterThan(1.7);
                },
                "heavy-partition",
                "falling-behind",
                "uneven-load");
    }

    @Test
    void aStuckPartitionIsNoSlowMember() {
        expect(world -> world.stuck = 2 * world.each, "investigate", names("m2"), "stuck-partition");
    }

    @Test
    void aGiantPartitionIsNoReasonToScale() {
        expect(world -> world.rates[0] = 10 * world.speeds[0], "investigate", names("m0"), "heavy-partition");
    }

    @Test
    void tooFewConsumersAreToldHowManyAreEnough() {
        // They can read 0.7 of the traffic, so 80% of their time takes 1.8 times as many, or more for whole partitions.
        expect(
                world -> {
                    Arrays.setAll(world.speeds, member -> 0.35 * world.speeds[member]);
                    world.lasting = true;
                },
                "scale",
                answer -> assertThat(answer.at("/recommendation/members").asDouble()
                                / answer.at("/current/metrics/balance/members").asDouble())
                        .isBetween(1.7, 2.7),
                "falling-behind");
    }
}
