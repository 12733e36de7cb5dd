package dev.allot.diagnose.advice;

import java.util.Map;

/**
 * One thing to do. Finish it before the next.
 *
 * @param instruction What to do.
 * @param settings The settings that it names, with their values.
 */
public record Step(String instruction, Map<String, String> settings) {
    Step(String instruction) {
        this(instruction, Map.of());
    }
}
