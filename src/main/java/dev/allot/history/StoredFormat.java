package dev.allot.history;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.allot.contract.AssignmentRequest;
import dev.allot.contract.AssignmentResponse;
import dev.allot.core.group.Holdings;
import dev.allot.core.report.Round;
import dev.allot.core.report.Warning;
import dev.allot.history.HistoryStore.Entry;
import dev.allot.web.ProblemType;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import tools.jackson.databind.json.JsonMapper;

/**
 * Generations as bytes. Each part of an entry begins with the format's version. What a release has stored must open in
 * every later one: to change the format, add a version and keep reading the old. The summary is JSON, so renaming a
 * field of {@link GenerationSummary} or of the records in it is such a change.
 */
final class StoredFormat {
    private static final int VERSION = 1;
    private static final JsonMapper JSON = JsonMapper.builder()
            .changeDefaultPropertyInclusion(inclusion -> inclusion.withValueInclusion(JsonInclude.Include.NON_NULL))
            .build();

    private StoredFormat() {}

    /** The request comes in the form of {@link RequestFormat}. */
    static Entry write(
            long generation, Instant createdAt, byte[] request, AssignmentResponse response, Departed departed) {
        GenerationSummary summary = new GenerationSummary(
                generation, createdAt, response.strategy(), response.metrics(), response.triggers());
        return new Entry(
                generation,
                UUID.randomUUID().toString(),
                versioned(out -> out.bytes(JSON.writeValueAsBytes(summary))),
                versioned(out -> writeBody(out, request, response)),
                versioned(out -> writeDeparted(out, departed)));
    }

    private static void writeBody(ByteWriter out, byte[] request, AssignmentResponse response) {
        out.bytes(request);
        out.text(response.protocol());
        out.text(response.baseline());
        out.holdings(response.assignment());
        out.optional(
                response.plan(),
                plan -> out.list(plan, round -> {
                    out.flag(round.releaseOthers() != null);
                    out.optional(round.fence(), fence -> out.list(fence, out::text));
                    out.holdings(round.revoke());
                    // A round may assign the whole assignment, which is not stored twice.
                    out.optional(round.assign().equals(response.assignment()) ? null : round.assign(), out::holdings);
                }));
        out.list(response.warnings(), warning -> {
            out.text(warning.code());
            out.text(warning.message());
        });
    }

    private static void writeDeparted(ByteWriter out, Departed departed) {
        out.holdings(departed.holdings());
        departed.holdings()
                .holders()
                .forEach(id -> out.optional(departed.instanceIds().get(id), out::text));
    }

    static GenerationSummary summary(byte[] bytes) {
        return JSON.readValue(open(bytes).bytes(), GenerationSummary.class);
    }

    static byte[] request(Entry entry) {
        return open(entry.body()).bytes();
    }

    static Generation generation(String groupId, Entry entry) {
        GenerationSummary summary = summary(entry.summary());
        ByteReader in = open(entry.body());
        AssignmentRequest request = RequestFormat.read(groupId, in.bytes());
        String protocol = in.text();
        String baseline = in.text();
        Holdings assignment = in.holdings();
        List<Round> plan = in.optional(() -> in.list(() -> new Round(
                in.flag() ? true : null,
                in.optional(() -> in.list(in::text)),
                in.holdings(),
                requireNonNullElse(in.optional(in::holdings), assignment))));
        List<Warning> warnings = in.list(() -> new Warning(in.text(), in.text()));
        return new Generation(
                groupId,
                entry.generation(),
                summary.createdAt(),
                request,
                new AssignmentResponse(
                        summary.strategy(),
                        protocol,
                        groupId,
                        entry.generation(),
                        null,
                        baseline,
                        assignment,
                        plan,
                        summary.metrics(),
                        summary.triggers(),
                        warnings));
    }

    static Departed departed(Entry entry) {
        ByteReader in = open(entry.departed());
        Holdings holdings = in.holdings();
        Map<String, String> instanceIds = new HashMap<>();
        for (String id : holdings.holders()) {
            if (in.flag()) {
                instanceIds.put(id, in.text());
            }
        }
        return new Departed(holdings, instanceIds);
    }

    private static byte[] versioned(Consumer<ByteWriter> writer) {
        ByteWriter out = new ByteWriter();
        out.number(VERSION);
        writer.accept(out);
        return out.toArray();
    }

    private static ByteReader open(byte[] bytes) {
        ByteReader in = new ByteReader(bytes);
        long version = in.number();
        if (version != VERSION) {
            throw ProblemType.HISTORY_UNAVAILABLE.refusal(
                    "This history is in format %d, from a later release. Upgrade this replica.".formatted(version));
        }
        return in;
    }
}
