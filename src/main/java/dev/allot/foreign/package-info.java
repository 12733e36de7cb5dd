/** Runs existing ConsumerPartitionAssignor classes, which the operator lists, as strategies. */
@NullMarked
package dev.allot.foreign;

import org.jspecify.annotations.NullMarked;
