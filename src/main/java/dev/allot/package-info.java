/** Allot: Kafka consumer partition assignment as a service. docs/architecture.md has the map. */
@NullMarked
package dev.allot;

import org.jspecify.annotations.NullMarked;
