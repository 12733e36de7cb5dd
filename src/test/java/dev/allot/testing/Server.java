package dev.allot.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;
import org.springframework.util.FileSystemUtils;

/** A program that listens on a loopback port and runs in a folder of its own. */
public final class Server implements AutoCloseable {
    private static final int FIRST_PORT = 20_000;
    private static final int PORTS = 12_000;
    /** Each process starts elsewhere, so that two test runs keep apart. */
    private static int lastPort = FIRST_PORT + (int) (ProcessHandle.current().pid() * 251 % PORTS);

    private final int port;
    private final Path folder;
    private final List<String> command;
    private Process process;

    public Server(int port, Path folder, List<String> command) {
        this.port = port;
        this.folder = folder;
        this.command = command;
        start();
    }

    public static Server redis(String... options) {
        return store("redis-server", options);
    }

    /** Redis or Valkey. */
    public static Server store(String program, String... options) {
        int port = freePort();
        List<String> command =
                new ArrayList<>(List.of(program(program), "--bind", "127.0.0.1", "--port", "" + port, "--save", ""));
        command.addAll(List.of(options));
        return new Server(port, newFolder(), command);
    }

    /** One Sentinel, which knows the primary as "history" and has found its follower. */
    public static Server sentinel(String program, Server primary) throws IOException {
        int port = freePort();
        Path folder = newFolder();
        Files.writeString(folder.resolve("sentinel.conf"), """
            bind 127.0.0.1
            port %d
            sentinel monitor history 127.0.0.1 %d 1
            sentinel down-after-milliseconds history 3000
            """.formatted(port, primary.port()));
        Server sentinel = new Server(port, folder, List.of(program(program), "sentinel.conf", "--sentinel"));
        await().atMost(Duration.ofMinutes(1))
                .until(() -> sentinel.tell("SENTINEL REPLICAS history").contains("master-link-status\r\n$2\r\nok"));
        return sentinel;
    }

    /** A copy of the built jar, away from the checkout, with a heap of 1 GiB. */
    public static Server jar(String... settings) throws IOException {
        return jar(Path.of("target/allot.jar"), settings);
    }

    public static Server jar(Path jar, String... settings) throws IOException {
        return jar(jar, 1024, settings);
    }

    public static Server jar(Path jar, int heapMib, String... settings) throws IOException {
        Path folder = newFolder();
        Files.copy(jar, folder.resolve("allot.jar"));
        int port = freePort();
        List<String> command = new ArrayList<>(List.of(
                java(),
                "-Xmx" + heapMib + "m",
                "-XX:+ExitOnOutOfMemoryError",
                "-jar",
                "allot.jar",
                "--server.port=" + port));
        Stream.of(settings).forEach(setting -> command.add("--" + setting));
        return new Server(port, folder, command);
    }

    public static String java() {
        return Path.of(System.getProperty("java.home"), "bin", "java").toString();
    }

    /** Finds a program. Where it is missing the test is skipped, except under CI, where that fails. */
    public static String program(String name) {
        Optional<Path> found = Stream.concat(
                        Stream.of(System.getenv("PATH").split(File.pathSeparator)), Stream.of("/usr/sbin"))
                .map(folder -> Path.of(folder, name))
                .filter(Files::isExecutable)
                .findFirst();
        if (System.getenv("CI") == null) {
            Assumptions.assumeTrue(found.isPresent(), name + " is not installed");
        }
        return found.orElseThrow(() -> new AssertionError(name + " is not installed"))
                .toString();
    }

    /** Below the range from which the system picks ports for connections, which could take one before it is used. */
    public static synchronized int freePort() {
        for (int tries = 0; ; tries++) {
            lastPort = FIRST_PORT + (lastPort + 1 - FIRST_PORT) % PORTS;
            try (ServerSocket socket = new ServerSocket(lastPort, 1, InetAddress.getLoopbackAddress())) {
                return socket.getLocalPort();
            } catch (IOException taken) {
                if (tries == PORTS) {
                    throw new UncheckedIOException(taken);
                }
            }
        }
    }

    public static Path newFolder() {
        try {
            return Files.createTempDirectory("allot");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public void start() {
        try {
            process = new ProcessBuilder(command)
                    .directory(folder.toFile())
                    .redirectErrorStream(true)
                    .redirectOutput(ProcessBuilder.Redirect.appendTo(
                            folder.resolve("output.log").toFile()))
                    .start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        Runtime.getRuntime().addShutdownHook(new Thread(this::close));
        await().atMost(Duration.ofMinutes(2)).until(() -> isListening() || !process.isAlive());
        assertThat(process.isAlive()).as(this::output).isTrue();
    }

    private boolean isListening() {
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
            return socket.isConnected();
        } catch (IOException notYet) {
            return false;
        }
    }

    public int port() {
        return port;
    }

    public Api api() {
        return new Api("http://127.0.0.1:" + port);
    }

    /** What a Redis server answers to inline commands. */
    public String tell(String commands) {
        try (Socket socket = api().connect()) {
            socket.getOutputStream().write((commands + "\r\nQUIT\r\n").getBytes(StandardCharsets.UTF_8));
            socket.shutdownOutput();
            return new String(socket.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public Process process() {
        return process;
    }

    public String output() {
        try {
            return Files.readString(folder.resolve("output.log"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** STOP makes it hang with its connections open, and CONT lets it go on. */
    public void signal(String name) throws IOException, InterruptedException {
        assertThat(new ProcessBuilder("sh", "-c", "kill -%s %d".formatted(name, process.pid()))
                        .start()
                        .waitFor())
                .isZero();
    }

    /** Stops it as a deploy would, and waits for its end. */
    public void stop() {
        process.destroy();
        process.onExit().join();
    }

    public void kill() {
        process.destroyForcibly().onExit().join();
    }

    @Override
    public void close() {
        kill();
        FileSystemUtils.deleteRecursively(folder.toFile());
    }
}
