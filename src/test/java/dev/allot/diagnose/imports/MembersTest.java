package dev.allot.diagnose.imports;

import static dev.allot.diagnose.imports.Imports.HEADER;
import static dev.allot.diagnose.imports.Imports.id;
import static dev.allot.diagnose.imports.Imports.onlyGroup;
import static dev.allot.diagnose.imports.Imports.owner;
import static dev.allot.diagnose.imports.Imports.shares;
import static dev.allot.diagnose.imports.Imports.warnings;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.testing.TestService;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** What is made of members' ids: what they run, what they read, and names that a request can hold. */
class MembersTest {
    private static String state(String assignor) {
        return "GROUP COORDINATOR (ID) ASSIGNMENT-STRATEGY STATE #MEMBERS\ng b:9092 (1) " + assignor + " Stable 2\n";
    }

    @ParameterizedTest
    @CsvSource({
        "consumer-g-1, consumer-g-12, java",
        "console-consumer, consumer-g-1, java",
        "g-1f-StreamThread-1-consumer, g-2e-StreamThread-2-consumer, streams",
        "rdkafka, rdkafka, librdkafka",
        "sarama, sarama, sarama",
        "kgo, kgo, franz-go",
        "kafkajs, kafkajs, kafkajs",
        "a@h1 (github.com/segmentio/kafka-go), a@h2 (github.com/segmentio/kafka-go), kafka-go",
        "consumer-1, consumer-2, ''",
        "consumer-other-1, consumer-other-2, ''",
        "consumer-g-east, consumer-g-west, ''",
        "rdkafka, sarama, ''",
        "rdkafka, billing, ''"
    })
    void theClientIsKnownOnlyIfAllMembersHaveItsDefaultId(String first, String second, String client) {
        JsonNode group = onlyGroup(HEADER + "g t 0 1 1 0 " + owner(first, 1) + "\ng t 1 1 1 0 " + owner(second, 2));

        assertThat(group.at("/request/running").path("client").asString("")).isEqualTo(client);
        assertThat(warnings(group)).contains("inferred-running");
    }

    @ParameterizedTest
    @CsvSource({
        "$CLASSIC, $CLASSIC, range, classic",
        "tdChDnV2SjGY3PysxvacNw, /dCh+nV2SjGY3PysxvacNQ, range, consumer",
        "xxx, yyy, uniform, consumer",
        "xxx, yyy, cooperative-sticky, classic",
        "xxx, yyy, range, ''",
        "consumer-depot-redactw, consumer-depot-redactg, range, ''",
        "$CLASSIC, tdChDnV2SjGY3PysxvacNw, range, ''",
        "$CLASSIC, $CLASSIC, uniform, ''"
    })
    void theProtocolIsKnownOnlyIfAllSignsAgree(String first, String second, String assignor, String protocol) {
        JsonNode running = onlyGroup(state(assignor) + HEADER
                        + "g t 0 1 1 0 " + first.replace("$CLASSIC", id("app", 1)) + " /10.0.0.1 app\n"
                        + "g t 1 1 1 0 " + second.replace("$CLASSIC", id("app", 2)) + " /10.0.0.2 app\n")
                .at("/request/running");

        assertThat(running.path("protocol").asString("")).isEqualTo(protocol);
        assertThat(running.get("assignor").asString()).isEqualTo(assignor);
    }

    @ParameterizedTest
    @CsvSource({
        "picker, mailer, cooperative-sticky, true",
        "shop-picker-1, shop-mailer-1, cooperative-sticky, true",
        "picker@h1 (github.com/segmentio/kafka-go), mailer@h1 (github.com/segmentio/kafka-go), sticky, true",
        "picker@east (github.com/segmentio/kafka-go), picker@west (github.com/segmentio/kafka-go), sticky, false",
        "consumer-g-1, consumer-g-1, cooperative-sticky, false",
        "picker1, picker2, cooperative-sticky, false",
        "picker-a, picker-b, cooperative-sticky, false",
        "picker-7d9f8b6c5-xkqzp, picker-5c4b7f9d8-m2n4w, cooperative-sticky, false",
        // Range would have shared each topic, had both read it.
        "consumer-g-1, consumer-g-2, range, true"
    })
    void membersThatHoldSeparateTopicsShareThemOnlyAsReplicas(
            String first, String second, String assignor, boolean apart) {
        JsonNode group = onlyGroup(state(assignor)
                + HEADER
                + "g t 0 1 1 0 $1\ng t 1 1 1 0 $1\ng u 0 1 1 0 $2\ng u 1 1 1 0 $2"
                        .replace("$1", owner(first, 1))
                        .replace("$2", owner(second, 2)));

        assertThat(group.at("/request/members").findValues("topics").stream().map(JsonNode::toString))
                .containsExactlyInAnyOrderElementsOf(apart ? List.of("[\"t\"]", "[\"u\"]") : List.of());
        assertThat(warnings(group)).contains(apart ? "separate-subscriptions" : "assumed-subscriptions");
    }

    @Test
    void membersThatShareOneTopicAreTakenToShareAll() {
        JsonNode group = onlyGroup(HEADER
                + "g t 0 1 1 0 $1\ng t 1 1 1 0 $2\ng u 0 1 1 0 $2"
                        .replace("$1", owner("north", 1))
                        .replace("$2", owner("south", 2)));

        assertThat(group.at("/request/members").findValues("topics")).isEmpty();
    }

    @Test
    void anyNamesGiveAValidRequestWithEveryMemberInIt() {
        List<String> pieces =
                List.of("a", "é", "😀", "\u0007", "\u0085", "\\", "'", "{}", "%s", "@", ".", "x".repeat(240));
        for (int seed = 0; seed < 40; seed++) {
            Random random = new Random(seed);
            String common = "c"
                    + random.ints(1 + random.nextInt(8), 0, pieces.size())
                            .mapToObj(pieces::get)
                            .collect(joining());
            int members = 2 + random.nextInt(4);
            StringBuilder text = new StringBuilder(HEADER);
            for (int member = 0; member < members; member++) {
                // They differ only in the middle, which shortening drops.
                String name = common + member + common;
                String id = List.of(id(name, 0), id("static" + name, 0), name, common)
                        .get(seed % 4);
                text.append(
                        "g t%d %d 1 1 0 %s %s/%s %s\n".formatted(random.nextInt(2), member, id, common, common, name));
            }

            JsonNode request = onlyGroup(text.toString()).get("request");

            assertThat(request.get("members")).as("seed %d", seed).hasSize(members);
            assertThat(shares(request)).hasSize(members);
            assertThat(request.findValues("instanceId")).hasSize(seed % 4 == 1 ? members : 0);
            TestService.shared().post("/comparisons", request).ok();
            TestService.shared().post("/simulations", request).ok();
        }
    }
}
