/** Kafka's two assignor interfaces over the core. With the core, this is all of allot-kafka-assignor.jar. */
@NullMarked
package dev.allot.plugin;

import org.jspecify.annotations.NullMarked;
