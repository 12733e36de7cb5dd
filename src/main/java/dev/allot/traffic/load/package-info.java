/** Turns measured traffic and timings into weights and capacities. It needs only the core. */
@NullMarked
package dev.allot.traffic.load;

import org.jspecify.annotations.NullMarked;
