package dev.allot.cli;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.allot.api.limits.Limit;
import dev.allot.api.limits.Limits;
import dev.allot.api.refusal.Refusal;
import dev.allot.cluster.imports.LiveImport;
import dev.allot.cluster.kafka.KafkaCluster;
import dev.allot.cluster.watch.ClusterHealth;
import dev.allot.cluster.watch.ClusterSample;
import dev.allot.core.Budget;
import dev.allot.core.report.Warning;
import dev.allot.diagnose.imports.ImportedGroup;
import dev.allot.diagnose.imports.ToolOutput;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** Where a command's groups come from: files, standard input or a cluster. The flags are those of Kafka's own tools. */
final class Source {
    /** A group as a request's body, with what its import had to assume. */
    record Body(@Nullable String groupId, byte[] json, List<Warning> assumptions) {}

    @Parameters(
            paramLabel = "FILE",
            description =
                    "What Kafka's tools or rpk printed, or a JSON request. Several files are read as one paste. Without any, standard input.")
    List<Path> files = List.of();

    @Option(
            names = "--bootstrap-server",
            paramLabel = "HOST:PORT",
            description = "Read the group from this cluster. Nothing in it is changed.")
    @Nullable
    String server;

    @Option(
            names = "--group",
            paramLabel = "GROUP",
            description = "The group to read, or to pick from a paste of several.")
    @Nullable
    String group;

    @Mixin
    CommandConfig commandConfig = new CommandConfig();

    @Option(
            names = "--sample",
            paramLabel = "TIME",
            description =
                    "The time between two readings, such as 60s. A cluster is read for so long. For a paste, it turns counts into rates.")
    @Nullable
    Duration sample;

    @Option(
            names = "--timeout",
            paramLabel = "MS",
            description = "How long the cluster may take for one reading. Default: 10000.")
    @Nullable
    Integer timeoutMs;

    Map<String, Object> settings() {
        return timeoutMs == null ? Map.of() : Map.of("allot.limits.cluster-timeout", timeoutMs);
    }

    /** Passes --sample on as a paste's sampleSeconds. A live import has measured its own. */
    void amend(ObjectNode body) {
        if (server == null && sample != null) {
            if (body.findValue("weights") == null && body.findValue("consumed") == null) {
                throw Refusal.invalid(
                        "",
                        "--sample is the time between two readings, and this input has only one. Give two, or use --bootstrap-server.");
            }
            body.put("sampleSeconds", sample.toMillis() / 1e3);
        }
    }

    List<Body> read(UseCases useCases, Terminal terminal) {
        try {
            if (server != null) {
                return List.of(body(live(useCases, terminal), useCases));
            }
            if (commandConfig.file != null || timeoutMs != null) {
                throw Refusal.invalid("", "--command-config and --timeout need --bootstrap-server.");
            }
            return pasted(bytes(useCases.limits, terminal), useCases);
        } catch (IOException e) {
            throw unreadable(e);
        }
    }

    static Refusal unreadable(IOException e) {
        return Refusal.invalid(
                "",
                e instanceof NoSuchFileException
                        ? "There is no file %s.".formatted(e.getMessage())
                        : "The input cannot be read: %s.".formatted(e.getMessage()));
    }

    private byte[] bytes(Limits limits, Terminal terminal) throws IOException {
        List<byte[]> parts = new ArrayList<>();
        long room = Limit.BODY.in(limits);
        for (Path file : files.isEmpty() ? List.of(Path.of("-")) : files) {
            try (InputStream in = file.toString().equals("-") ? terminal.in : Files.newInputStream(file)) {
                parts.add(in.readNBytes((int) Math.min(Integer.MAX_VALUE, room + 1)));
            }
            room -= parts.get(parts.size() - 1).length;
            Limit.BODY.check(limits, Limit.BODY.in(limits) - room);
        }
        return parts.size() == 1 ? parts.get(0) : ToolOutput.joined(parts);
    }

    private List<Body> pasted(byte[] bytes, UseCases useCases) {
        if (isRequest(bytes, useCases.json)) {
            return List.of(new Body(null, bytes, List.of()));
        }
        List<ImportedGroup> all = ToolOutput.read(bytes, null, useCases.limits, Budget.UNLIMITED);
        List<ImportedGroup> picked = all.stream()
                .filter(each -> group == null || each.groupId() == null || group.equals(each.groupId()))
                .toList();
        if (picked.isEmpty()) {
            throw Refusal.invalid(
                    "",
                    "The text has no group '%s'. It has: %s."
                            .formatted(group, Warning.list(all.stream().map(ImportedGroup::groupId), all.size())));
        }
        return picked.stream().map(each -> body(each, useCases)).toList();
    }

    /**
     * Whether the input is a request. JSON without any of a request's main fields is another tool's output. Broken JSON
     * counts as a request, so that the request's reader explains what is wrong with it.
     */
    private static boolean isRequest(byte[] bytes, JsonMapper json) {
        boolean isObject = false;
        try (JsonParser parser = json.createParser(bytes)) {
            isObject = parser.nextToken() == JsonToken.START_OBJECT;
            JsonNode tree = isObject ? json.readTree(bytes) : json.nullNode();
            return isObject
                    && (tree.isEmpty()
                            || tree.path("topics").isArray()
                            || tree.path("members").isArray()
                            || tree.has("previous"));
        } catch (JacksonException broken) {
            return isObject;
        }
    }

    private ImportedGroup live(UseCases useCases, Terminal terminal) {
        String groupId = group;
        if (groupId == null) {
            throw Refusal.invalid(
                    "", "--bootstrap-server needs --group. Only compare takes --all-groups in its place.");
        }
        return fromCluster(
                sample,
                true,
                useCases,
                terminal,
                cluster -> LiveImport.of(cluster, groupId, sample, useCases.limits, Budget.UNLIMITED));
    }

    /** One reading cannot tell an idle group from one that has stopped, so there is always a sample. */
    ClusterHealth survey(UseCases useCases, Terminal terminal) {
        Duration time = requireNonNullElse(sample, Duration.ofSeconds(15));
        return fromCluster(
                time,
                false,
                useCases,
                terminal,
                cluster -> ClusterSample.of(cluster, time, useCases.binder, useCases.assigner, useCases.limits));
    }

    private <T> T fromCluster(
            @Nullable Duration time,
            boolean mayExtend,
            UseCases useCases,
            Terminal terminal,
            Function<KafkaCluster, T> query) {
        String address = requireNonNull(server);
        if (!files.isEmpty()) {
            throw Refusal.invalid("", "--bootstrap-server takes no file.");
        }
        KafkaCluster cluster = commandConfig.cluster(address, useCases.limits);
        ScheduledExecutorService progress = Executors.newSingleThreadScheduledExecutor();
        try {
            if (time != null) {
                terminal.complain(announcement(time, mayExtend));
                showProgress(time, progress, terminal);
            }
            return query.apply(cluster);
        } finally {
            progress.shutdownNow();
        }
    }

    static String announcement(Duration sample, boolean mayExtend) {
        long longest = (mayExtend ? LiveImport.longest(sample) : sample).toSeconds();
        return longest > sample.toSeconds()
                ? "Measuring the traffic for %d s, or up to %d s if members commit rarely."
                        .formatted(sample.toSeconds(), longest)
                : "Measuring the traffic for %d s.".formatted(longest);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // They end with their executor.
    private static void showProgress(Duration sample, ScheduledExecutorService progress, Terminal terminal) {
        long seconds = sample.toSeconds();
        for (long passed = 5; passed < seconds; passed += Math.max(5, seconds / 12)) {
            String left = "  %d s left".formatted(seconds - passed);
            progress.schedule(() -> terminal.complain(left), passed, TimeUnit.SECONDS);
        }
    }

    private static Body body(ImportedGroup imported, UseCases useCases) {
        return new Body(imported.groupId(), useCases.json.writeValueAsBytes(imported.request()), imported.warnings());
    }
}
