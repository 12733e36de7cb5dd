/** Balance by weight and capacity. Start at {@link dev.allot.core.weighted.WeightedSolver}. */
@NullMarked
package dev.allot.core.weighted;

import org.jspecify.annotations.NullMarked;
