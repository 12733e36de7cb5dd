/** Reads every group of the configured clusters again and again, and serves the verdicts that have lasted. */
@NullMarked
package dev.allot.cluster.watch;

import org.jspecify.annotations.NullMarked;
