package dev.allot.assign.history;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.data.redis.core.RedisTemplate;
import org.springframework.data.redis.core.script.RedisScript;

/** A lease is a key that expires by Redis's own clock, and a pause is a member of one set. */
record RedisLeases(RedisTemplate<String, byte[]> redis, RedisLink link) implements Leases {
    private static final String PAUSED = "{allot}:v1:paused";

    private static final RedisScript<byte[]> CLAIM = RedisScript.of("""
            if redis.call('SISMEMBER', KEYS[1], ARGV[1]) == 1 then return 'PAUSED' end
            local holder = redis.call('GET', KEYS[2])
            if holder and holder ~= ARGV[2] then return 'TAKEN' end
            redis.call('SET', KEYS[2], ARGV[2], 'PX', ARGV[3])
            return 'GRANTED'""", byte[].class);

    @Override
    public Grant claim(String groupId, String holder, Duration time) {
        Object[] arguments = Stream.of(groupId, holder, Long.toString(time.toMillis()))
                .map(text -> text.getBytes(UTF_8))
                .toArray();
        byte[] grant = link.call(
                () -> requireNonNull(redis.execute(CLAIM, List.of(PAUSED, "{allot}:v1:lease:" + groupId), arguments)));
        return Grant.valueOf(new String(grant, UTF_8));
    }

    @Override
    public Set<String> paused() {
        return link.call(() -> requireNonNull(redis.opsForSet().members(PAUSED))).stream()
                .map(member -> new String(member, UTF_8))
                .collect(Collectors.toSet());
    }

    @Override
    public void setPaused(String groupId, boolean paused) {
        byte[] member = groupId.getBytes(UTF_8);
        link.call(() -> requireNonNull(
                paused
                        ? redis.opsForSet().add(PAUSED, member)
                        : redis.opsForSet().remove(PAUSED, (Object) member)));
    }
}
