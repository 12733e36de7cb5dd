/** Reads consumer groups from a Kafka cluster. It only describes and lists. */
@NullMarked
package dev.allot.cluster.kafka;

import org.jspecify.annotations.NullMarked;
