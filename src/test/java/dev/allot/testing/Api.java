package dev.allot.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** Calls a running service over real HTTP. */
public record Api(String base) {
    public static final JsonMapper JSON = JsonMapper.shared();
    private static final HttpClient CLIENT =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    public record Reply(int status, String text, HttpHeaders headers) {
        public JsonNode json() {
            return JSON.readTree(text);
        }

        public JsonNode ok() {
            assertThat(status).as(text).isEqualTo(200);
            return json();
        }

        /** Checks what every error has in common. */
        public JsonNode problem(int expectedStatus) {
            assertThat(status).as(text).isEqualTo(expectedStatus);
            assertThat(header("Content-Type")).startsWith("application/problem+json");
            assertThat(json().path("status").asInt()).isEqualTo(expectedStatus);
            assertThat(json().path("type").asString()).startsWith("urn:allot:problem:");
            assertThat(text).doesNotContain("Exception", "java.", "jackson", "springframework", "dev.allot");
            return json();
        }

        public List<String> pointers() {
            return problem(400).findValuesAsString("pointer");
        }

        public String header(String name) {
            return headers.firstValue(name).orElse("");
        }
    }

    /** Reads JSON that is written with single quotes, which spares tests their escapes. */
    @SuppressWarnings("AnnotateFormatMethod") // Some tests build their JSON from parts.
    public static ObjectNode json(String singleQuoted, Object... values) {
        return (ObjectNode) JSON.readTree(singleQuoted.formatted(values).replace('\'', '"'));
    }

    public static String segment(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20");
    }

    public Reply assign(Object body) {
        return post("/assignments", body);
    }

    public Reply post(String path, Object body) {
        return send(request(path)
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofString(body.toString())));
    }

    public Reply put(String path, Object body) {
        return send(request(path)
                .header("Content-Type", "application/json")
                .PUT(HttpRequest.BodyPublishers.ofString(body.toString())));
    }

    public Reply get(String path) {
        return send(request(path));
    }

    public Reply delete(String path) {
        return send(request(path).DELETE());
    }

    public HttpRequest.Builder request(String path) {
        return HttpRequest.newBuilder(URI.create(base + path)).timeout(Duration.ofSeconds(90));
    }

    public Reply send(HttpRequest.Builder request) {
        HttpResponse<String> response = send(request, HttpResponse.BodyHandlers.ofString());
        return new Reply(response.statusCode(), response.body(), response.headers());
    }

    public <T> HttpResponse<T> send(HttpRequest.Builder request, HttpResponse.BodyHandler<T> handler) {
        try {
            return CLIENT.send(request.build(), handler);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    /** A connection for requests that no client library would send. */
    public Socket connect() throws IOException {
        Socket socket =
                new Socket(InetAddress.getLoopbackAddress(), URI.create(base).getPort());
        socket.setSoTimeout(30_000);
        return socket;
    }

    /** The whole answer to a request line and headers, which are sent as they are. */
    public String raw(String requestLine, String... headers) throws IOException {
        try (Socket socket = connect()) {
            String head =
                    requestLine + " HTTP/1.1\r\n" + String.join("\r\n", headers) + "\r\nConnection: close\r\n\r\n";
            socket.getOutputStream().write(head.getBytes(UTF_8));
            return new String(socket.getInputStream().readAllBytes(), UTF_8);
        }
    }

    /** The value of a line of the Prometheus page, or 0 if there is none. */
    public double metric(String nameAndLabels) {
        return get("/actuator/prometheus")
                .text()
                .lines()
                .filter(line -> line.startsWith(nameAndLabels))
                .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' ') + 1)))
                .sum();
    }
}
