package dev.allot.web;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An error, as RFC 9457 problem details.
 *
 * @param type A stable name for the kind of error, such as `urn:allot:problem:invalid-request`.
 * @param title The kind of error in a few words.
 * @param status The HTTP status.
 * @param detail What went wrong this time.
 * @param errors With status 400: the faults that were found, up to 50.
 * @param currentGeneration With status 409: the group's latest generation, or 0 if it has none.
 * @param limit With status 413: the setting that holds the limit.
 */
public record Problem(
        String type,
        String title,
        int status,
        String detail,
        @Nullable List<Fault> errors,
        @Nullable Long currentGeneration,
        @Nullable String limit) {}
