package dev.allot.api.refusal;

import org.jspecify.annotations.Nullable;

/**
 * One thing that is wrong with a request.
 *
 * @param pointer A JSON pointer to the place in the body. Empty for the body as a whole, or for a parameter.
 * @param detail What is wrong, and how to mend it.
 * @param line In a text body: the line, counted from 1.
 */
public record Fault(String pointer, String detail, @Nullable Integer line) {}
