/** Coordinates workers that share named items. {@link dev.allot.assign.fleet.Fleet} has the rules. */
@NullMarked
package dev.allot.assign.fleet;

import org.jspecify.annotations.NullMarked;
