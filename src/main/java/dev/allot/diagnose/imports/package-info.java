/** Turns a running Kafka group into a request: from what Kafka's tools print, or live through the Admin client. */
@NullMarked
package dev.allot.diagnose.imports;

import org.jspecify.annotations.NullMarked;
