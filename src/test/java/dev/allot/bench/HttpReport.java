package dev.allot.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.core.group.Holdings;
import dev.allot.core.strategy.StickyStrategy;
import dev.allot.testing.Api;
import dev.allot.testing.Requests;
import dev.allot.testing.Server;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.stream.Stream;
import tools.jackson.core.JsonParser;
import tools.jackson.databind.node.ObjectNode;

/** The whole request, against the built jar with a heap of 1 GiB. */
final class HttpReport {
    private static final int WARM_UPS = 20;
    private static final int RUNS = 41;

    private HttpReport() {}

    static void run() throws IOException {
        try (Server jar = Server.jar()) {
            Table.head(
                    "after churn",
                    "request, MB",
                    "response, MB",
                    "over HTTP, ms",
                    "Jackson alone, ms",
                    "times Jackson");
            largeRequest(jar.api(), Shape.SAME_1M);
            largeRequest(jar.api(), Shape.BUCKETS_100K);
        }
        throughput();
    }

    /** Large requests to this build and to the jar at ALLOT_OTHER_JAR, in turns. */
    static void againstAnotherBuild() throws IOException {
        try (Server ours = Server.jar();
                Server other = Server.jar(Path.of(System.getenv("ALLOT_OTHER_JAR")))) {
            Table.head(
                    "after churn",
                    "this build, ms",
                    "the other, ms",
                    "ratio",
                    "with a groupId, ms",
                    "the other, ms",
                    "ratio",
                    "this build with a groupId ÷ without");
            for (Shape shape :
                    List.of(Shape.SAME_1M, Shape.BUCKETS_100K, Shape.SAME_100K, Shape.RACKS_100K, Shape.ZIPF_100K)) {
                byte[] request = Api.JSON.writeValueAsBytes(afterChurn(shape));
                double[] millis = medianMillis(
                        run -> post(ours.api(), "{", request),
                        run -> post(other.api(), "{", request),
                        run -> post(ours.api(), recorded(shape, run), request),
                        run -> post(other.api(), recorded(shape, run), request));
                Stream.of(ours, other).forEach(server -> server.api().delete("/groups/" + shape.label));
                Table.row(
                        shape.label,
                        millis[0],
                        millis[1],
                        millis[0] / millis[1],
                        millis[2],
                        millis[3],
                        millis[2] / millis[3],
                        millis[2] / millis[0]);
            }
        }
    }

    private static String recorded(Shape shape, int run) {
        return "{\"groupId\":\"%s\",\"expectedGeneration\":%d,".formatted(shape.label, run);
    }

    /** The previous state names the members that left, as a caller's would. */
    static ObjectNode afterChurn(Shape shape) {
        Holdings settled = StickyStrategy.eager().assign(shape.beforeChurn()).toHoldings();
        return Requests.of(shape.afterChurn(StickyStrategy.eager()::assign), "cooperative-sticky", settled);
    }

    private static void largeRequest(Api api, Shape shape) throws IOException {
        byte[] request = Api.JSON.writeValueAsBytes(afterChurn(shape));
        byte[] response = api.assign(new String(request, UTF_8)).text().getBytes(UTF_8);
        double[] millis = medianMillis(
                run -> post(api, "{", request),
                run -> assertThat(tokens(request) + tokens(response)).isPositive());
        Table.row(
                shape.label, request.length / 1e6, response.length / 1e6, millis[0], millis[1], millis[0] / millis[1]);
    }

    /** Over a plain socket, so that the client takes little of the machine. The opening replaces the body's brace. */
    private static void post(Api api, String opening, byte[] body) {
        try (Socket socket = api.connect()) {
            OutputStream out = socket.getOutputStream();
            out.write(
                    "POST /assignments HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\nContent-Type: application/json\r\nContent-Length: %d\r\n\r\n%s"
                            .formatted(opening.length() + body.length - 1, opening)
                            .getBytes(UTF_8));
            out.write(body, 1, body.length - 1);
            assertThat(new String(socket.getInputStream().readNBytes(12), UTF_8))
                    .isEqualTo("HTTP/1.1 200");
            byte[] discarded = new byte[1 << 17];
            for (int count = 0; count >= 0; ) {
                count = socket.getInputStream().read(discarded);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static long tokens(byte[] json) {
        long count = 0;
        try (JsonParser parser = Api.JSON.createParser(json)) {
            while (parser.nextToken() != null) {
                count++;
            }
        }
        return count;
    }

    /** The contenders take turns, so that a change in the machine's speed hits all alike. */
    private static double[] medianMillis(IntConsumer... contenders) {
        double[][] millis = new double[contenders.length][WARM_UPS + RUNS];
        for (int run = 0; run < WARM_UPS + RUNS; run++) {
            for (int i = 0; i < contenders.length; i++) {
                long start = System.nanoTime();
                contenders[i].accept(run);
                millis[i][run] = (System.nanoTime() - start) / 1e6;
            }
        }
        return Stream.of(millis)
                .mapToDouble(runs -> Table.median(Arrays.copyOfRange(runs, WARM_UPS, runs.length)))
                .toArray();
    }

    private static void throughput() throws IOException {
        Path folder = Server.newFolder();
        Path script = everydayScript();
        int port = Server.freePort();
        try (Server jar = Server.jar();
                Server echo = new Server(port, folder, Benchmarks.command(BareEcho.class, port))) {
            // With one connection a core is left for the JIT compiler, which a full load would starve.
            for (Server server : List.of(jar, echo)) {
                wrk(server, script, 1, 70);
                wrk(server, script, 8, 20);
            }
            double[] ours = new double[5];
            double[] bare = new double[ours.length];
            for (int run = 0; run < ours.length; run++) {
                ours[run] = wrk(jar, script, 8, 4);
                bare[run] = wrk(echo, script, 8, 4);
            }
            Table.head("under wrk", "Allot, requests a second", "bare echo", "share");
            Table.row(
                    Shape.EVERYDAY.label,
                    Table.median(ours),
                    Table.median(bare),
                    Table.figure(100 * Table.median(ours) / Table.median(bare)) + "%");
        }
    }

    private static Path everydayScript() throws IOException {
        return Files.writeString(
                Server.newFolder().resolve("post.lua"),
                "wrk.method = 'POST'\nwrk.headers['Content-Type'] = 'application/json'\nwrk.body = [==[%s]==]\n"
                        .formatted(afterChurn(Shape.EVERYDAY)));
    }

    private static double wrk(Server server, Path script, int connections, int seconds) throws IOException {
        Process wrk = new ProcessBuilder(
                        Server.program("wrk"),
                        "-t1",
                        "-c" + connections,
                        "-d" + seconds,
                        "-s",
                        script.toString(),
                        server.api().base() + "/assignments")
                .start();
        String output = new String(wrk.getInputStream().readAllBytes(), UTF_8);
        assertThat(output).doesNotContain("Non-2xx");
        return Double.parseDouble(output.replaceAll("(?s).*Requests/sec:\\s*(\\S+).*", "$1"));
    }
}
