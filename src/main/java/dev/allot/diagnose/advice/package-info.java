/**
 * From {@link dev.allot.diagnose.evidence.Evidence} to findings, and from findings to a recommendation. {@link Advice} shows the
 * order, {@link Cause} lists every way to a finding, and all the sentences are in {@code advice/words.properties}.
 */
@NullMarked
package dev.allot.diagnose.advice;

import org.jspecify.annotations.NullMarked;
