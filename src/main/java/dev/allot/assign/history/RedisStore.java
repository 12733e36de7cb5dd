package dev.allot.assign.history;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.LongConsumer;
import java.util.stream.Stream;
import org.springframework.core.io.ClassPathResource;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.data.redis.core.RedisTemplate;
import org.springframework.data.redis.core.script.RedisScript;
import org.springframework.data.redis.serializer.RedisSerializer;

/** Shares history among replicas through Redis or Valkey. Each call runs history.lua, which has the layout. */
final class RedisStore implements HistoryStore, AutoCloseable {

    @SuppressWarnings("rawtypes") // The script's result type is given as a class.
    private static final RedisScript<List> SCRIPT = RedisScript.of(new ClassPathResource("history.lua"), List.class);

    /** The braces keep all keys in one slot of a cluster. */
    static final List<String> KEYS = Stream.of(
                    "totals", "heads", "departed", "summaries", "bodies", "groups", "superseded", "used", "doomed")
            .map(name -> "{allot}:v1:" + name)
            .toList();

    /** A generation up to this size is loaded without asking first. */
    private static final long SMALL_BYTES = 32 << 10;

    private final RedisTemplate<String, byte[]> redis = new RedisTemplate<>();
    private final HistorySettings settings;
    private final Clock clock;

    private final RedisLink link;

    RedisStore(LettuceConnectionFactory connections, HistorySettings settings, Clock clock) {
        link = new RedisLink(connections);
        this.settings = settings;
        this.clock = clock;
        redis.setConnectionFactory(connections);
        redis.setKeySerializer(RedisSerializer.string());
        redis.setValueSerializer(RedisSerializer.byteArray());
        redis.afterPropertiesSet();
    }

    @Override
    public Optional<Entry> find(String groupId, long generation, LongConsumer beforeLoading) {
        for (long allowed = SMALL_BYTES; ; ) {
            List<byte[]> found = call("find", groupId, generation, allowed);
            if (found.isEmpty()) {
                return Optional.empty();
            }
            allowed = number(found.get(0));
            beforeLoading.accept(allowed);
            if (found.size() > 1) {
                return Optional.of(
                        new Entry(number(found.get(1)), text(found.get(2)), found.get(3), found.get(4), found.get(5)));
            }
            // A racing write may have made it a little larger by the next call.
            allowed += allowed / 8;
        }
    }

    @Override
    public String token(String groupId) {
        return call("token", groupId).stream().findFirst().map(RedisStore::text).orElse(NO_TOKEN);
    }

    @Override
    public AppendResult append(String groupId, String expectedToken, Entry entry, BudgetShare room) {
        List<byte[]> outcome = call(
                "append",
                groupId,
                expectedToken,
                entry.generation(),
                entry.token(),
                entry.summary(),
                entry.body(),
                entry.departed(),
                room.in(settings),
                settings.budgetBytes());
        return AppendResult.valueOf(text(outcome.get(0)));
    }

    @Override
    public void touch(String groupId) {
        call("touch", groupId);
    }

    @Override
    public Page groups(String after, int limit) {
        return page(call("groups", after, limit, PAGE_BYTES));
    }

    @Override
    public Optional<Page> generations(String groupId, long below, int limit) {
        return Optional.of(call("generations", groupId, below, limit, PAGE_BYTES))
                .filter(reply -> !reply.isEmpty())
                .map(RedisStore::page);
    }

    private static Page page(List<byte[]> reply) {
        List<Listed> items = new ArrayList<>();
        for (int i = 1; i < reply.size(); i += 2) {
            items.add(new Listed(text(reply.get(i)), reply.get(i + 1)));
        }
        return new Page(items, text(reply.get(0)).equals("more"));
    }

    @Override
    public void delete(String groupId) {
        call("delete", groupId);
        call("sweep");
    }

    @Override
    public Usage usage() {
        List<byte[]> usage = call("usage");
        return new Usage(number(usage.get(0)), number(usage.get(1)));
    }

    Scripts scripts() {
        return new Scripts(redis, link);
    }

    Shelves shelves() {
        return new RedisShelves(redis, link);
    }

    Leases leases() {
        return new RedisLeases(redis, link);
    }

    @Override
    public void close() {
        link.close();
    }

    /** A run of the script holds up all of Redis, so long work is done a little at a time. */
    private List<byte[]> call(String operation, Object... arguments) {
        List<byte[]> reply;
        do {
            reply = run(operation, arguments);
        } while (reply.size() == 1 && text(reply.get(0)).equals("again"));
        return reply;
    }

    @SuppressWarnings("unchecked") // Every operation of the script answers with a list of strings.
    private List<byte[]> run(String operation, Object... arguments) {
        long now = clock.millis();
        Object[] encoded = Stream.concat(
                        Stream.of(operation, now, settings.expiredBefore(now), OVERHEAD), Stream.of(arguments))
                .map(argument -> argument instanceof byte[] bytes
                        ? bytes
                        : argument.toString().getBytes(UTF_8))
                .toArray();
        return link.call(() -> requireNonNull(redis.execute(SCRIPT, KEYS, encoded)));
    }

    private static String text(byte[] bytes) {
        return new String(bytes, UTF_8);
    }

    private static long number(byte[] bytes) {
        return Long.parseLong(text(bytes));
    }
}
