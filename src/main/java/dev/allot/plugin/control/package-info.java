/** The wrapper around a consumer: it measures, asks for rebalances, and makes them safe. */
@NullMarked
package dev.allot.plugin.control;

import org.jspecify.annotations.NullMarked;
