package dev.allot.assign.history;

import com.fasterxml.jackson.annotation.JsonAutoDetect;
import com.fasterxml.jackson.annotation.JsonInclude;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.MapperFeature;
import tools.jackson.databind.json.JsonMapper;

/**
 * One of the {@link Shelves}, whose values are records of one type. They are stored as JSON, by the names of their
 * fields. A field that a release does not know is skipped, so two releases can share a shelf during an upgrade.
 */
public final class Shelf<T> {
    private static final Logger LOG = LoggerFactory.getLogger(Shelf.class);
    private static final JsonMapper JSON = JsonMapper.builder()
            .changeDefaultPropertyInclusion(inclusion -> inclusion.withValueInclusion(JsonInclude.Include.NON_NULL))
            .disable(MapperFeature.DEFAULT_VIEW_INCLUSION, MapperFeature.SORT_PROPERTIES_ALPHABETICALLY)
            .disable(DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES)
            .changeDefaultVisibility(visible -> visible.withIsGetterVisibility(JsonAutoDetect.Visibility.NONE))
            .build();

    private final Shelves shelves;
    private final String name;
    private final Class<T> type;
    private final String author = UUID.randomUUID().toString();

    public Shelf(Shelves shelves, String name, Class<T> type) {
        this.shelves = shelves;
        this.name = name;
        this.type = type;
    }

    /** False where there is no store, so that nothing need be made for it. */
    public boolean exists() {
        return !shelves.equals(Shelves.NONE);
    }

    public Map<String, T> all() {
        return read(shelves.all(name));
    }

    /** See {@link Shelves#exchange}. */
    public Map<String, T> exchange(Map<String, T> values, Duration lease) {
        Map<String, byte[]> written = new HashMap<>();
        values.forEach((key, value) -> written.put(key, JSON.writeValueAsBytes(value)));
        return read(shelves.exchange(name, written, author, lease));
    }

    /** For values that need no single author. */
    public void put(Map<String, T> values) {
        exchange(values, Duration.ZERO);
    }

    public void remove(Collection<String> keys) {
        shelves.remove(name, keys);
    }

    private Map<String, T> read(Map<String, byte[]> stored) {
        Map<String, T> values = new HashMap<>();
        stored.forEach((key, value) -> {
            try {
                values.put(key, JSON.readValue(value, type));
            } catch (JacksonException damaged) {
                LOG.warn(
                        "A value of {} in Redis cannot be read, and is left out: {}",
                        name,
                        damaged.getOriginalMessage());
            }
        });
        return values;
    }
}
