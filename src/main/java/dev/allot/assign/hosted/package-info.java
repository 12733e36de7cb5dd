/** Runs other people's Kafka assignors as strategies, by playing the classic group protocol around them. */
@NullMarked
package dev.allot.assign.hosted;

import org.jspecify.annotations.NullMarked;
