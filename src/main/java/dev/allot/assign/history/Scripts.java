package dev.allot.assign.history;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.allot.api.refusal.Refusal;
import java.util.List;
import org.springframework.data.redis.core.RedisTemplate;
import org.springframework.data.redis.core.script.RedisScript;

/** Runs another feature's Lua on history's Redis. It throws a {@link Refusal} while that cannot be reached. */
public final class Scripts {
    private final RedisTemplate<String, byte[]> redis;
    private final RedisLink link;

    Scripts(RedisTemplate<String, byte[]> redis, RedisLink link) {
        this.redis = redis;
        this.link = link;
    }

    /** The script must return a flat list of strings. */
    @SuppressWarnings({"rawtypes", "unchecked"}) // Spring takes the result's type as a class.
    public List<byte[]> run(RedisScript<List> script, List<String> keys, List<String> arguments) {
        Object[] bytes = arguments.stream().map(text -> text.getBytes(UTF_8)).toArray();
        return link.call(() -> requireNonNull(redis.execute(script, keys, bytes)));
    }
}
