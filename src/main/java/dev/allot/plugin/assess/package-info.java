/** Whether a member is falling behind, and whether a rebalance would be safe and would help it. */
@NullMarked
package dev.allot.plugin.assess;

import org.jspecify.annotations.NullMarked;
