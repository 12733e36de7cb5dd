/** Keeps one caller from taking the service down: size limits, a deadline, and admission by memory. */
@NullMarked
package dev.allot.api.limits;

import org.jspecify.annotations.NullMarked;
