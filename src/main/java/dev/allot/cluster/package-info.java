/** Reads running Kafka clusters, and acts on their groups. */
@NullMarked
package dev.allot.cluster;

import org.jspecify.annotations.NullMarked;
