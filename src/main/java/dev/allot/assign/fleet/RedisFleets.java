package dev.allot.assign.fleet;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.allot.api.refusal.Reason;
import dev.allot.api.refusal.Refusal;
import dev.allot.assign.history.Scripts;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.core.io.ClassPathResource;
import org.springframework.data.redis.core.script.RedisScript;
import tools.jackson.databind.json.JsonMapper;

/**
 * Shares fleets among replicas. One call of fleets.lua logs an event, and returns all that this replica has not applied
 * yet. So a heartbeat takes one round trip, holds no lock meanwhile, and never has to be tried again.
 */
final class RedisFleets implements FleetStore {
    @SuppressWarnings("rawtypes") // Spring takes the result's type as a class.
    private static final RedisScript<List> SCRIPT = RedisScript.of(new ClassPathResource("fleets.lua"), List.class);

    private static final String PREFIX = "{allot}:v1:fleets:";

    static final JsonMapper JSON = JsonMapper.builder()
            .changeDefaultPropertyInclusion(
                    all -> JsonInclude.Value.construct(JsonInclude.Include.NON_NULL, JsonInclude.Include.ALWAYS))
            .build();

    private final Scripts redis;
    private final long lease;
    private final Map<String, Copy> copies = new ConcurrentHashMap<>();

    /** Its own monitor guards it. */
    private static final class Copy {
        Fleet fleet = new Fleet(Fleet.State.EMPTY);
        String identity = "";
        boolean needsSnapshot;

        synchronized Cursor cursor() {
            return new Cursor(identity, fleet.position);
        }

        /** Returns false if the reply does not join on to what has been applied. */
        boolean catchUp(Reply reply) {
            long first = reply.stamp.position() - reply.entries.size() + 1;
            if (!identity.equals(reply.identity) || first > fleet.position + 1) {
                return false;
            }
            while (fleet.position < reply.stamp.position()) {
                String[] parts = text(reply.entries.get((int) (fleet.position + 1 - first)))
                        .split(" ", 4);
                fleet.apply(
                        JSON.readValue(parts[3], Event.class),
                        new Stamp(
                                fleet.position + 1,
                                Long.parseLong(parts[0]),
                                Long.parseLong(parts[1]),
                                Long.parseLong(parts[2])));
            }
            needsSnapshot = reply.isLong;
            return true;
        }
    }

    private record Cursor(String identity, long position) {
        static final Cursor NONE = new Cursor("", 0);
    }

    /** @param entries the log's last ones */
    private record Reply(Stamp stamp, String identity, boolean isLong, String snapshot, List<byte[]> entries) {}

    RedisFleets(Duration lease, Scripts redis) {
        this.redis = redis;
        this.lease = lease.toMillis();
    }

    @Override
    public <T> T record(String name, Event event, Look<T> look) {
        return exchange("append", name, JSON.writerFor(Event.class).writeValueAsString(event), look)
                .orElseThrow(RedisFleets::overtaken);
    }

    @Override
    public <T> Optional<T> read(String name, Look<T> look) {
        return exchange("read", name, "", look);
    }

    private <T> Optional<T> exchange(String command, String name, String event, Look<T> look) {
        Copy known = copies.get(name);
        Reply reply = reply(call(command, name, known == null ? Cursor.NONE : known.cursor(), event));
        if (reply == null) {
            copies.remove(name);
            return Optional.empty();
        }
        Copy copy = copies.computeIfAbsent(name, first -> new Copy());
        synchronized (copy) {
            if (!copy.catchUp(reply)) {
                load(name, copy);
                if (!copy.catchUp(reply)) {
                    throw overtaken();
                }
            }
            return Optional.of(look.at(copy.fleet, reply.stamp));
        }
    }

    /** It runs under the lock, so that of many heartbeats only one fetches the whole fleet. */
    private void load(String name, Copy copy) {
        Reply whole = reply(call("load", name, Cursor.NONE, ""));
        if (whole != null) {
            copy.fleet = new Fleet(
                    whole.snapshot.isEmpty() ? Fleet.State.EMPTY : JSON.readValue(whole.snapshot, Fleet.State.class));
            copy.identity = whole.identity;
            copy.catchUp(whole);
        }
    }

    private static Refusal overtaken() {
        return Reason.HISTORY_UNAVAILABLE.refusal(
                "Redis changed its primary, or the fleet was deleted, during this call. Try again.");
    }

    @Override
    public <T> SortedMap<String, T> readAll(Look<T> look) {
        Set<String> gone = new HashSet<>(copies.keySet());
        List<byte[]> listed = call("list", "", Cursor.NONE, "");
        SortedMap<String, T> all = new TreeMap<>();
        for (int at = 2; at < listed.size(); at += 2) {
            String name = text(listed.get(at));
            Stamp stamp = stamp(listed, listed.get(at + 1));
            gone.remove(name);
            glance(
                            name,
                            fleet -> fleet.position == stamp.position()
                                    ? Optional.of(look.at(fleet, stamp))
                                    : Optional.<T>empty())
                    .flatMap(seen -> seen)
                    .or(() -> read(name, look))
                    .ifPresent(seen -> all.put(name, seen));
        }
        copies.keySet().removeAll(gone);
        return all;
    }

    @Override
    public void compact() {
        copies.forEach((name, copy) -> {
            Cursor cursor;
            Fleet.State state;
            synchronized (copy) {
                if (!copy.needsSnapshot) {
                    return;
                }
                copy.needsSnapshot = false;
                cursor = copy.cursor();
                state = copy.fleet.state();
            }
            call("snapshot", name, cursor, JSON.writeValueAsString(state));
        });
    }

    @Override
    public <T> Optional<T> glance(String name, Function<Fleet, T> look) {
        return Optional.ofNullable(copies.get(name)).map(copy -> {
            synchronized (copy) {
                return look.apply(copy.fleet);
            }
        });
    }

    @Override
    public Set<String> names() {
        return copies.keySet();
    }

    @Override
    public boolean delete(String name, long position) {
        Copy copy = copies.get(name);
        boolean isGone = call("delete", name, new Cursor(copy == null ? "" : copy.cursor().identity, position), "")
                .isEmpty();
        if (isGone) {
            copies.remove(name);
        }
        return isGone;
    }

    private List<byte[]> call(String command, String name, Cursor cursor, String json) {
        return redis.run(
                SCRIPT,
                List.of(PREFIX + "term", PREFIX + "positions", PREFIX + "head:" + name, PREFIX + "log:" + name),
                List.of(command, "" + lease, name, cursor.identity, "" + cursor.position, json));
    }

    /** Null if there is no such fleet. */
    private @Nullable Reply reply(List<byte[]> parts) {
        return parts.isEmpty()
                ? null
                : new Reply(
                        stamp(parts, parts.get(3)),
                        text(parts.get(2)),
                        parts.get(4).length > 0,
                        text(parts.get(5)),
                        parts.subList(6, parts.size()));
    }

    private Stamp stamp(List<byte[]> parts, byte[] position) {
        return new Stamp(
                Long.parseLong(text(position)),
                Long.parseLong(text(parts.get(0))),
                Long.parseLong(text(parts.get(1))),
                lease);
    }

    private static String text(byte[] bytes) {
        return new String(bytes, UTF_8);
    }
}
