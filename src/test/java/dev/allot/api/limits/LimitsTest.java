package dev.allot.api.limits;

import static dev.allot.testing.Api.json;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.allot.testing.Api;
import dev.allot.testing.TestService;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.Socket;
import java.net.http.HttpRequest;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LimitsTest {
    private static TestService service;
    private static Api api;

    @BeforeAll
    static void start() {
        service = TestService.start(Stream.of(
                        "body=16MB",
                        "members=3",
                        "topics=3",
                        "partitions=20",
                        "claims=5",
                        "subscriptions=4",
                        "racks=2",
                        "replicas=4",
                        "upload-grace=2s")
                .map(limit -> "allot.limits." + limit)
                .toArray(String[]::new));
        api = service.api();
    }

    @AfterAll
    static void stop() {
        service.close();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            members       | 'members': [{'id': 'a'}, {'id': 'b'}, {'id': 'c'}, {'id': 'd'}]
            members       | 'previous': {'a': {}, 'b': {}, 'c': {}, 'd': {}, 'e': {}, 'f': {}, 'g': {}}
            topics        | 'topics': [{'name': 'a', 'partitions': 1}, {'name': 'b', 'partitions': 1}, {'name': 'c', 'partitions': 1}, {'name': 'd', 'partitions': 1}]
            topics        | 'previous': {'m': {'a': [], 'b': [], 'c': [], 'd': [], 'e': [], 'f': [], 'g': []}}
            partitions    | 'topics': [{'name': 'a', 'partitions': 2147483647}]
            partitions    | 'topics': [{'name': 'a', 'partitions': 20}, {'name': 'b', 'partitions': 2147483647}]
            claims        | 'previous': {'a': {'t': [0, 1, 2]}, 'b': {'t': [0, 1, 2]}}
            subscriptions | 'members': [{'id': 'a', 'topics': ['a', 'b', 'c']}, {'id': 'b', 'topics': ['a', 'b']}]
            subscriptions | 'topics': [{'name': 'a', 'partitions': 1}, {'name': 'b', 'partitions': 1}, {'name': 'c', 'partitions': 1}], 'members': [{'id': 'a'}, {'id': 'b', 'pattern': 'a.*(?:)?'}, {'id': 'c', 'pattern': 'b'}]
            racks         | 'members': [{'id': 'a', 'rack': 'x'}, {'id': 'b', 'rack': 'y'}, {'id': 'c', 'rack': 'z'}]
            replicas      | 'topics': [{'name': 'a', 'partitions': 3, 'replicaRacks': [['x', 'y'], ['y', null], ['x']]}]
            nesting       | 'unknown': [[[[[[[[[[[[[[[[[[[[]]]]]]]]]]]]]]]]]]]]
            """)
    void namesTheLimit(String limit, String fields) {
        assertThat(api.assign(json("{" + fields + "}"))
                        .problem(413)
                        .get("limit")
                        .asString())
                .isEqualTo("allot.limits." + limit);
    }

    @Test
    void aListInAnotherOrderCountsAsTheSame() {
        api.assign(
                        json(
                                "{'topics': [], 'members': [{'id': 'a', 'topics': ['x', 'y', 'z']}, {'id': 'b', 'topics': ['z', 'x', 'y']}]}"))
                .ok();
    }

    @Test
    void acceptsARequestAtTheLimits() {
        api.assign(json("""
                {'topics': [{'name': 'a', 'partitions': 18}, {'name': 'b', 'partitions': 1}, {'name': 'c', 'partitions': 1}],
                 'members': [{'id': 'a', 'rack': 'x'}, {'id': 'b', 'rack': 'y'}, {'id': 'c', 'topics': ['a']}], 'previous': {'a': {'a': [0, 1, 2, 3, 4]}}}""")).ok();
    }

    @ParameterizedTest(name = "chunked: {0}")
    @ValueSource(booleans = {false, true})
    void holdsTheBodyToItsSize(boolean chunked) {
        sendPadded(api, 16 << 20, chunked).ok();
        assertThat(sendPadded(api, (16 << 20) + 1, chunked)
                        .problem(413)
                        .get("limit")
                        .asString())
                .isEqualTo("allot.limits.body");
    }

    @ParameterizedTest(name = "chunked: {0}")
    @ValueSource(booleans = {false, true})
    void memoryBoundsTheBodyAtTheSameSizeHoweverItIsSent(boolean chunked) {
        try (TestService small = TestService.start("allot.limits.memory=10MB")) {
            int largest = (9 << 20) / 16;
            sendPadded(small.api(), largest - 1000, chunked).ok();
            assertThat(sendPadded(small.api(), largest + 1, chunked)
                            .problem(413)
                            .get("detail")
                            .asString())
                    .contains("10 MiB or more, and one may take 9 MiB");
        }
    }

    private static Api.Reply sendPadded(Api to, int size, boolean chunked) {
        String request = json("{'topics': [], 'members': []}").toString();
        byte[] body = (request + " ".repeat(size - request.length())).getBytes(UTF_8);
        return to.send(to.request("/assignments")
                .header("Content-Type", "application/json")
                .POST(
                        chunked
                                ? HttpRequest.BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(body))
                                : HttpRequest.BodyPublishers.ofByteArray(body)));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            413 | /assignments | application/json | {"topics": [{"name": "t", "partitions": 99}
            400 | /assignments | application/json | nonsense
            415 | /assignments | text/plain       | {}
            404 | /nothing     | application/json | {}
            """)
    void aRefusalReachesACallerThatSendsEverythingBeforeItReads(int status, String path, String type, String start)
            throws IOException {
        byte[] body = (start + " ".repeat(15 << 20)).getBytes(UTF_8);
        for (String expect : List.of("", "Expect: 100-continue\r\n")) {
            try (Socket socket = open(api, path, type, body.length, expect)) {
                socket.getOutputStream().write(body);
                assertThat(new String(socket.getInputStream().readAllBytes(), UTF_8))
                        .contains("HTTP/1.1 " + status, "urn:allot:problem:");
            }
        }
    }

    @Test
    void anUploadHoldsItsMemoryUntilItEnds() throws IOException {
        try (TestService patient = TestService.start("allot.limits.upload-grace=1h")) {
            try (Socket socket = open(patient.api(), "/assignments", "application/json", 1 << 20, "")) {
                socket.getOutputStream().write('{');
                await().until(() -> patient.api().metric("allot_admission_reserved_bytes") > 0);
            }
            await().until(() -> patient.api().metric("allot_admission_reserved_bytes") == 0);
        }
    }

    @Test
    void aStalledUploadIsEndedAndGivesItsMemoryBack() throws IOException {
        try (Socket socket = open(api, "/assignments", "application/json", 1 << 20, "")) {
            socket.getOutputStream().write('{');

            assertThat(new String(socket.getInputStream().readAllBytes(), UTF_8))
                    .contains("HTTP/1.1 408", "upload-too-slow");
            await().until(() -> api.metric("allot_admission_reserved_bytes") == 0);
        }
    }

    @Test
    void aTricklingUploadIsCutOff() throws Exception {
        try (Socket socket = open(api, "/assignments", "application/json", 1 << 20, "")) {
            await().pollInterval(Duration.ofMillis(200))
                    .atMost(Duration.ofSeconds(30))
                    .until(() -> {
                        boolean answered = socket.getInputStream().available() > 0;
                        if (!answered) {
                            socket.getOutputStream().write(' ');
                        }
                        return answered;
                    });
            assertThat(new String(socket.getInputStream().readNBytes(12), UTF_8))
                    .isEqualTo("HTTP/1.1 408");
        }
    }

    private static Socket open(Api api, String path, String type, int length, String moreHeaders) throws IOException {
        Socket socket = api.connect();
        socket.getOutputStream()
                .write(
                        "POST %s HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\nContent-Type: %s\r\nContent-Length: %d\r\n%s\r\n"
                                .formatted(path, type, length, moreHeaders)
                                .getBytes(UTF_8));
        return socket;
    }
}
