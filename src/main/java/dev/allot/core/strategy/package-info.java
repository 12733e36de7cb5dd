/** The {@link dev.allot.core.strategy.Strategy} interface and one small entry class for each built-in strategy. */
@NullMarked
package dev.allot.core.strategy;

import org.jspecify.annotations.NullMarked;
