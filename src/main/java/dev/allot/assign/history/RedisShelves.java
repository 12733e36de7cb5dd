package dev.allot.assign.history;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.springframework.data.redis.core.RedisCallback;
import org.springframework.data.redis.core.RedisTemplate;
import org.springframework.data.redis.core.ScanOptions;
import org.springframework.data.redis.core.script.RedisScript;

/** A shelf is one hash of values, beside one of their authors. Leases end by Redis's own clock. */
record RedisShelves(RedisTemplate<String, byte[]> redis, RedisLink link) implements Shelves {
    /** So many keys go in one command, so that none holds Redis up. */
    private static final int BATCH = 200;

    @SuppressWarnings("rawtypes") // Spring takes the result's type as a class.
    private static final RedisScript<List> EXCHANGE = RedisScript.of("""
            local clock = redis.call('TIME')
            local now = clock[1] * 1000 + math.floor(clock[2] / 1000)
            local theirs = {}
            for at = 4, #ARGV, 2 do
              local ends, author = string.match(redis.call('HGET', KEYS[2], ARGV[at]) or '0 ', '^(%d+) (.*)$')
              local value = author ~= ARGV[1] and tonumber(ends) > now and redis.call('HGET', KEYS[1], ARGV[at])
              if value then
                table.insert(theirs, ARGV[at])
                table.insert(theirs, value)
              else
                redis.call('HSET', KEYS[1], ARGV[at], ARGV[at + 1])
                redis.call('HSET', KEYS[2], ARGV[at], string.format('%.0f %s', now + ARGV[2], ARGV[1]))
              end
            end
            redis.call('PEXPIRE', KEYS[1], ARGV[3])
            redis.call('PEXPIRE', KEYS[2], ARGV[3])
            return theirs""", List.class);

    private static List<String> keys(String shelf) {
        return List.of("{allot}:v1:shelf:" + shelf, "{allot}:v1:shelf-authors:" + shelf);
    }

    @Override
    public Map<String, byte[]> all(String shelf) {
        return link.call(() -> requireNonNull(redis.execute((RedisCallback<Map<String, byte[]>>) connection -> {
            Map<String, byte[]> all = new HashMap<>();
            try (var entries = connection
                    .hashCommands()
                    .hScan(
                            keys(shelf).get(0).getBytes(UTF_8),
                            ScanOptions.scanOptions().count(BATCH).build())) {
                entries.forEachRemaining(entry -> all.put(new String(entry.getKey(), UTF_8), entry.getValue()));
            }
            return all;
        })));
    }

    @Override
    public Map<String, byte[]> exchange(String shelf, Map<String, byte[]> values, String author, Duration lease) {
        Map<String, byte[]> theirs = new HashMap<>();
        for (List<String> batch : batches(values.keySet())) {
            Object[] arguments = Stream.concat(
                            Stream.of(author, "" + lease.toMillis(), "" + LIFETIME.toMillis())
                                    .map(text -> text.getBytes(UTF_8)),
                            batch.stream().flatMap(key -> Stream.of(key.getBytes(UTF_8), values.get(key))))
                    .toArray();
            List<?> found = link.call(() -> requireNonNull(redis.execute(EXCHANGE, keys(shelf), arguments)));
            for (int at = 0; at + 1 < found.size(); at += 2) {
                theirs.put(new String((byte[]) found.get(at), UTF_8), (byte[]) found.get(at + 1));
            }
        }
        return theirs;
    }

    @Override
    public void remove(String shelf, Collection<String> keys) {
        for (List<String> batch : batches(keys)) {
            byte[][] fields = batch.stream().map(key -> key.getBytes(UTF_8)).toArray(byte[][]::new);
            keys(shelf)
                    .forEach(hash -> link.call(() -> requireNonNull(redis.execute((RedisCallback<Long>)
                            connection -> connection.hashCommands().hDel(hash.getBytes(UTF_8), fields)))));
        }
    }

    private static List<List<String>> batches(Collection<String> keys) {
        List<String> all = List.copyOf(keys);
        return IntStream.iterate(0, from -> from < all.size(), from -> from + BATCH)
                .mapToObj(from -> all.subList(from, Math.min(all.size(), from + BATCH)))
                .toList();
    }
}
