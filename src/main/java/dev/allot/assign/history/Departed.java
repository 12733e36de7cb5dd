package dev.allot.assign.history;

import dev.allot.core.group.Holdings;
import java.util.Map;

/**
 * What members held when they left, latest first, so that they can get it back when they return.
 *
 * @param instanceIds by member id, for the static ones
 */
public record Departed(Holdings holdings, Map<String, String> instanceIds) {
    public static final Departed NONE = new Departed(Holdings.EMPTY, Map.of());
}
