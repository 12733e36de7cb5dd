/** Max flow and min-cost flow on int arrays. It knows nothing of Kafka. */
@NullMarked
package dev.allot.core.flow;

import org.jspecify.annotations.NullMarked;
