package dev.allot.plugin.traffic;

import dev.allot.core.group.Topics;
import java.time.Duration;
import java.util.Map;

/** Where a group's leader learns its partitions' recent traffic. */
public interface TrafficSource {
    /**
     * Records a second over the last stretch, by topic and partition number. What it could not learn is NaN or missing.
     */
    Map<String, double[]> rates(Topics topics, Duration stretch) throws Exception;
}
