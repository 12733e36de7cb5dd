/** Relieves the members of a watched group that fall behind, by having the broker move their partitions. */
@NullMarked
package dev.allot.cluster.steer;

import org.jspecify.annotations.NullMarked;
