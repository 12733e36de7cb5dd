package dev.allot.api.contract;

import static dev.allot.testing.Api.json;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.testing.Api;
import dev.allot.testing.TestService;
import java.io.IOException;
import java.net.Socket;
import java.net.http.HttpRequest;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class BadInputTest {
    private final Api api = TestService.shared();

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            /topics/0/partitions           | 'topics': [{'name': 't', 'partitions': 2.7}], 'members': []
            /topics/0/partitions           | 'topics': [{'name': 't', 'partitions': '2'}], 'members': []
            /topics/0/partitions           | 'topics': [{'name': 't', 'partitions': 0}], 'members': []
            /topics/0/partitions           | 'topics': [{'name': 't', 'partitions': 99999999999999999999}], 'members': []
            /topics/0/partitions           | 'topics': [{'name': 't', 'partitions': null}], 'members': []
            /topics/1/name                 | 'topics': [{'name': 't', 'partitions': 1}, {'name': 't', 'partitions': 1}], 'members': []
            /topics/0                      | 'topics': [null], 'members': []
            /topics/0/weights              | 'topics': [{'name': 't', 'partitions': 2, 'weights': [1]}], 'members': []
            /topics/0/weights/0            | 'topics': [{'name': 't', 'partitions': 1, 'weights': [-1]}], 'members': []
            /topics/0/weights/0            | 'topics': [{'name': 't', 'partitions': 1, 'weights': [1e999]}], 'members': []
            /topics/0/weights/0            | 'topics': [{'name': 't', 'partitions': 1, 'weights': [NaN]}], 'members': []
            /topics                        | 'topics': [{'name': 't', 'partitions': 1, 'weights': [1]}, {'name': 'u', 'partitions': 1, 'consumed': [1]}], 'members': []
            /topics/0/replicaRacks         | 'topics': [{'name': 't', 'partitions': 2, 'replicaRacks': [[]]}], 'members': []
            /topics/0/replicaRacks/0       | 'topics': [{'name': 't', 'partitions': 1, 'replicaRacks': [null]}], 'members': []
            /members                       | 'topics': []
            /members                       | 'topics': [], 'members': [], 'members': []
            /members/0/id                  | 'topics': [], 'members': [{'id': ''}]
            /members/0/id                  | 'topics': [], 'members': [{'id': 'a\\nb'}]
            /members/0/id                  | 'topics': [], 'members': [{'id': '\\ud800'}]
            /members/0/id                  | 'topics': [], 'members': [{'id': 7}]
            /members/1/instanceId          | 'topics': [], 'members': [{'id': 'a', 'instanceId': 'i'}, {'id': 'b', 'instanceId': 'i'}]
            /members/0/topics/1            | 'topics': [], 'members': [{'id': 'a', 'topics': ['t', null]}]
            /members/0/unsubscribed        | 'topics': [], 'members': [{'id': 'a', 'topics': ['t'], 'unsubscribed': true}]
            /members/0/pattern             | 'topics': [], 'members': [{'id': 'a', 'pattern': '*.log'}]
            /members/0/pattern             | 'topics': [], 'members': [{'id': 'a', 'pattern': 't\\ud800'}]
            /members/0/strategies/1        | 'topics': [], 'members': [{'id': 'a', 'strategies': ['range', 'best']}]
            /members/0/capacity            | 'topics': [], 'members': [{'id': 'a', 'capacity': 0}]
            /previous/a~1b/t/1             | 'topics': [], 'members': [], 'previous': {'a/b': {'t': [0, -1]}}
            /previous/a/t                  | 'topics': [], 'members': [], 'previous': {'a': {'t': [0], 't': [1]}}
            /previous/a                    | 'topics': [], 'members': [], 'previous': {'a': {}, 'a': {}}
            /previous/a                    | 'topics': [], 'members': [], 'previous': {'a': null}
            /groupId                       | 'topics': [], 'members': [], 'groupId': '..'
            /expectedGeneration            | 'topics': [], 'members': [], 'expectedGeneration': 1
            /groupId                       | 'topics': [], 'members': [], 'groupId': 5, 'expectedGeneration': 1
            /dryRun                        | 'topics': [], 'members': [], 'dryRun': 'yes'
            /options                       | 'topics': [], 'members': [], 'options': {'tolerance': 0.1}
            /options/maxmoves              | 'topics': [], 'members': [], 'options': {'maxmoves': 1}
            """)
    void pointsAtTheFault(String pointer, String fields) {
        assertThat(api.assign("{" + fields.replace('\'', '"') + "}").pointers()).containsExactly(pointer);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "'strategy': 'range', 'members': [{'id': ''}]",
                "'members': [{'id': ''}]",
                "'groupId': 'g', 'members': [{'id': '', 'strategies': ['range']}]"
            })
    void listsOptionsThatTheStrategyCannotHonourBesideOtherFaults(String fields) {
        assertThat(api.assign(json("{'topics': [], 'options': {'tolerance': 0.1}, %s}", fields))
                        .pointers())
                .containsExactly("/members/0/id", "/options");
    }

    @Test
    void quotesACallersTextAsItIs() {
        assertThat(api.assign(
                                json(
                                        "{'topics': [], 'members': [{'id': '${1+1} {value} %%s'}, {'id': '${1+1} {value} %%s'}]}"))
                        .problem(400)
                        .get("detail")
                        .asString())
                .contains("'${1+1} {value} %s'");
    }

    @Test
    void listsEveryFaultUpToACap() {
        Api.Reply reply = api.assign(json(
                "{'strategy': 'best', 'topic': [{'a': [1]}], 'members': [{'id': 'a', 'pattern': '('}, {'id': 'a'}]}"));

        assertThat(reply.pointers())
                .containsExactly("/topic", "/members/0/pattern", "/members/1/id", "/strategy", "/topics");
        assertThat(reply.json().at("/errors/3/detail").asString()).contains("cooperative-sticky, range, roundrobin");
        assertThat(api.assign("{\"topics\": [" + "1,".repeat(1000) + "1]}").pointers())
                .hasSize(50);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                " ",
                "null",
                "[]",
                "{",
                "{\"topics\": [",
                "{'topics': []}",
                "{\"topics\": [], \"members\": [],}",
                "{\"topics\": [], \"members\": []} {}",
                "<xml/>"
            })
    void refusesWhatIsNotOneJsonObject(String body) {
        assertThat(api.assign(body).pointers()).hasSize(1);
    }

    @Test
    void countsANamesLengthInCharacters() {
        api.assign(json("{'topics': [], 'members': [{'id': '%s'}]}", "🧩".repeat(255)))
                .ok();
        assertThat(api.assign(json("{'topics': [], 'members': [{'id': '%s'}]}", "x".repeat(256)))
                        .pointers())
                .containsExactly("/members/0/id");
        assertThat(api.assign(json("{'topics': [], 'members': [{'id': '%s'}]}", "x".repeat(99_999)))
                        .pointers())
                .containsExactly("/members/0/id");
    }

    @Test
    void everyOtherErrorIsAProblemToo() throws IOException {
        api.send(api.request("/nothing").header("Accept", "text/html")).problem(404);
        Api.Reply wrongMethod = api.get("/assignments");
        wrongMethod.problem(405);
        assertThat(wrongMethod.header("Allow")).isEqualTo("POST");
        api.send(api.request("/strategies").header("Accept", "text/csv")).problem(406);
        for (String type : List.of("application/x-www-form-urlencoded", "multipart/form-data", "nonsense")) {
            api.send(api.request("/assignments")
                            .header("Content-Type", type)
                            .POST(HttpRequest.BodyPublishers.ofString("{}")))
                    .problem(415);
        }
        for (String target : List.of("/groups/%zz", "/groups/a|b", "/groups/%00", "/groups?limit=%zz")) {
            try (Socket socket = api.connect()) {
                socket.getOutputStream().write(("GET " + target + " HTTP/1.0\r\n\r\n").getBytes(UTF_8));
                assertThat(new String(socket.getInputStream().readAllBytes(), UTF_8))
                        .as(target)
                        .startsWith("HTTP/1.1 400")
                        .contains("application/problem+json", "invalid-request");
            }
        }
    }
}
