package dev.allot.api.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.allot.AllotApplication;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URLConnection;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.io.ClassPathResource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * Starts the service on loopback, sends it the documented examples for a while, and exits. The image's build runs this
 * to make the JVM's ahead-of-time cache, which then holds the classes and profiles of real requests.
 */
public final class AotTraining {
    private static final Duration LENGTH = Duration.ofSeconds(30);
    private static final Map<String, String> PATH_BY_EXAMPLES = Map.of(
            "assign", "/assignments",
            "compare", "/comparisons",
            "simulate", "/simulations",
            "size", "/sizings",
            "importToolOutput", "/imports");

    private record Call(String path, @Nullable String body) {}

    private AotTraining() {}

    public static void main(String[] args) throws IOException {
        try (ConfigurableApplicationContext service =
                SpringApplication.run(AllotApplication.class, "--server.address=127.0.0.1", "--server.port=0")) {
            play("http://127.0.0.1:" + service.getEnvironment().getProperty("local.server.port"), LENGTH);
        }
    }

    static void play(String base, Duration length) throws IOException {
        Stream.of("/", "/v3/api-docs", "/groups", "/actuator/prometheus")
                .forEach(path -> send(base, new Call(path, null)));
        List<Call> calls = new ArrayList<>(List.of(new Call("/actuator/health/readiness", null)));
        for (Map.Entry<String, String> kind : PATH_BY_EXAMPLES.entrySet()) {
            byte[] examples =
                    new ClassPathResource("static/examples/" + kind.getKey() + ".json").getContentAsByteArray();
            for (JsonNode example : JsonMapper.shared().readTree(examples)) {
                JsonNode request = example.get("request");
                calls.add(new Call(kind.getValue(), request.isString() ? request.asString() : request.toString()));
            }
        }
        long end = System.nanoTime() + length.toNanos();
        do {
            calls.forEach(call -> send(base, call));
        } while (System.nanoTime() - end < 0);
    }

    /** Fails on a refusal, so that a broken build makes no image. */
    private static void send(String base, Call call) {
        try {
            URLConnection connection = URI.create(base + call.path).toURL().openConnection();
            connection.setRequestProperty("Accept", "*/*");
            if (call.body != null) {
                connection.setRequestProperty("Content-Type", "application/json");
                connection.setDoOutput(true);
                connection.getOutputStream().write(call.body.getBytes(UTF_8));
            }
            try (InputStream answer = connection.getInputStream()) {
                answer.transferTo(OutputStream.nullOutputStream());
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
