/** Turns what Kafka's tools print into a request. */
@NullMarked
package dev.allot.diagnose.imports;

import org.jspecify.annotations.NullMarked;
