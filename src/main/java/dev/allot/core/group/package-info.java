/** A consumer group and who holds what in it. Members, topics and partitions are dense indexes here. */
@NullMarked
package dev.allot.core.group;

import org.jspecify.annotations.NullMarked;
