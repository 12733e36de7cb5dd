package dev.allot.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.testing.Api;
import dev.allot.testing.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.springframework.util.FileSystemUtils;

/** Runs the Dockerfile's own steps on the JDK in JAVA25_HOME, and starts the result and the plain jar in turns. */
final class StartupReport {
    private static final int RUNS = 3;

    private StartupReport() {}

    static void run() throws IOException, InterruptedException {
        String java25 = Path.of(Objects.requireNonNull(System.getenv("JAVA25_HOME"), "Set JAVA25_HOME."), "bin", "java")
                .toString();
        String jar = Path.of("target/allot.jar").toAbsolutePath().toString();
        Path app = Server.newFolder();
        Map<String, List<String>> launches = new LinkedHashMap<>();
        launches.put("the jar on Java 17", List.of(Server.java(), "-Xmx1g", "-jar", jar));
        launches.put("the jar on Java 25", List.of(java25, "-Xmx1g", "-jar", jar));
        launches.put("the image's steps", buildImage(java25, jar, app));

        Map<String, double[]> figures = new LinkedHashMap<>();
        for (int run = 0; run < RUNS; run++) {
            for (Map.Entry<String, List<String>> launch : launches.entrySet()) {
                double[] mine = figures.computeIfAbsent(launch.getKey(), label -> new double[RUNS]);
                int port = Server.freePort();
                long start = System.nanoTime();
                try (Server server = new Server(
                        port,
                        Server.newFolder(),
                        Stream.concat(launch.getValue().stream(), Stream.of("--server.port=" + port))
                                .toList())) {
                    while (server.api().get("/actuator/health/readiness").status() != 200) {
                        Thread.sleep(10);
                    }
                    mine[run] = (System.nanoTime() - start) / 1e9;
                }
            }
        }
        Table.head("started as", "ready, s");
        figures.forEach((label, runs) -> Table.row(label, Table.median(runs)));
        FileSystemUtils.deleteRecursively(app);
    }

    /** Returns the entry point, which is made to fail if the cache does not fit. */
    private static List<String> buildImage(String java, String jar, Path app) throws IOException, InterruptedException {
        String dockerfile =
                Files.readString(Path.of("Dockerfile")).replace("\\\n", "").replace("/app/", app + "/");
        execute(app, List.of(java, "-Djarmode=tools", "-jar", jar, "extract", "--destination", "."));
        Files.copy(Path.of("image.options"), app.resolve("image.options"));
        execute(app, List.of("sh", "-c", after("RUN java @", dockerfile).replaceAll("^|(?<=&& )java @", java + " @")));

        List<String> command =
                new ArrayList<>(List.of(Api.JSON.readValue(after("ENTRYPOINT ", dockerfile), String[].class)));
        command.set(0, java);
        command.addAll(1, List.of("-Xmx1g", "-XX:AOTMode=on"));
        return command;
    }

    private static String after(String start, String text) {
        return text.lines()
                .filter(line -> line.startsWith(start))
                .findFirst()
                .orElseThrow()
                .substring(start.length());
    }

    private static void execute(Path folder, List<String> command) throws IOException, InterruptedException {
        Process process = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as(output).isZero();
    }
}
