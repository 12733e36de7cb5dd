package dev.allot.assign.history;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.allot.api.contract.AssignmentRequest;
import dev.allot.api.contract.AssignmentResponse;
import dev.allot.api.contract.Records;
import dev.allot.api.refusal.Reason;
import dev.allot.assign.history.HistoryStore.Entry;
import dev.allot.core.group.Holdings;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import tools.jackson.databind.json.JsonMapper;

/**
 * Generations as bytes. Each part of an entry begins with its format's version. What a release has stored must open in
 * every later one, and both the summary's JSON and the body's {@link Tagged tags} go by the records' field names: add
 * optional fields freely, but never rename one.
 */
final class StoredFormat {
    private static final int LATEST = 2;
    /** Summaries and departed members keep format 1, so replicas that know only that one can still list groups. */
    private static final int FIRST = 1;

    private static final JsonMapper JSON = JsonMapper.builder()
            .changeDefaultPropertyInclusion(inclusion -> inclusion.withValueInclusion(JsonInclude.Include.NON_NULL))
            .build();

    private StoredFormat() {}

    /** Requests that mean the same have the same bytes. That is how a retry is recognised. */
    static byte[] request(AssignmentRequest request) {
        return Tagged.write(request.with(request.group().sorted()));
    }

    static Entry write(long generation, Instant createdAt, byte[] request, Past next) {
        AssignmentResponse response = next.response();
        GenerationSummary summary = new GenerationSummary(
                generation, createdAt, response.strategy(), response.metrics(), response.triggers());
        Map<String, Object> rest = Records.fields(response);
        rest.keySet().removeAll(Records.fields(summary).keySet());
        if (next.carriedWeights() != null) {
            rest.put("carriedWeights", next.carriedWeights());
        }
        byte[] answer = Tagged.write(rest);
        return new Entry(
                generation,
                UUID.randomUUID().toString(),
                versioned(FIRST, out -> out.bytes(JSON.writeValueAsBytes(summary))),
                versioned(LATEST, out -> {
                    out.makeRoom(request.length + answer.length);
                    out.bytes(request);
                    out.bytes(answer);
                }),
                versioned(FIRST, out -> writeDeparted(out, next.departed())));
    }

    static Entry withoutDeparted(Entry entry) {
        return new Entry(
                entry.generation(),
                entry.token(),
                entry.summary(),
                entry.body(),
                versioned(FIRST, out -> writeDeparted(out, Departed.NONE)));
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

    static boolean isRetry(String groupId, Entry entry, byte[] request) {
        return isFirst(entry)
                ? Arrays.equals(request, request(generation(groupId, entry).request()))
                : open(entry.body()).nextBytesAre(request);
    }

    static Generation generation(String groupId, Entry entry) {
        GenerationSummary summary = summary(entry.summary());
        Past past = read(groupId, entry, summary, Departed.NONE);
        return new Generation(
                groupId,
                entry.generation(),
                summary.createdAt(),
                past.request(),
                past.response(),
                past.carriedWeights() == null ? null : past.topicsWithWeights());
    }

    /** For a group's latest entry. */
    static Past past(String groupId, Entry entry) {
        return read(groupId, entry, summary(entry.summary()), departed(entry));
    }

    private static Past read(String groupId, Entry entry, GenerationSummary summary, Departed departed) {
        ByteReader in = open(entry.body());
        Map<?, ?> request = isFirst(entry) ? Format1.request(groupId, in.bytes()) : Tagged.read(in.bytes());
        Map<Object, Object> rest = new HashMap<>(isFirst(entry) ? Format1.response(in) : Tagged.read(in.bytes()));
        rest.putAll(Records.fields(summary));
        rest.put("groupId", groupId);
        Map<Object, Object> past = new HashMap<>(Map.of("request", request, "response", rest, "departed", departed));
        past.put("carriedWeights", rest.get("carriedWeights"));
        return Records.create(Past.class, past);
    }

    private static Departed departed(Entry entry) {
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

    private static boolean isFirst(Entry entry) {
        return entry.body()[0] == FIRST;
    }

    private static byte[] versioned(int version, Consumer<ByteWriter> writer) {
        ByteWriter out = new ByteWriter();
        out.number(version);
        writer.accept(out);
        return out.toArray();
    }

    private static ByteReader open(byte[] bytes) {
        ByteReader in = new ByteReader(bytes);
        long version = in.number();
        if (version > LATEST) {
            throw Reason.HISTORY_UNAVAILABLE.refusal(
                    "This history is in format %d, from a later release. Upgrade this replica.".formatted(version));
        }
        return in;
    }
}
