/** Keeps one caller from taking the service down: size limits, a deadline, and admission by memory. */
@NullMarked
package dev.allot.limits;

import org.jspecify.annotations.NullMarked;
