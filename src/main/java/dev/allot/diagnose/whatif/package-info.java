/** POST /comparisons and /simulations: the work of /assignments for several strategies, with nothing recorded. */
@NullMarked
package dev.allot.diagnose.whatif;

import org.jspecify.annotations.NullMarked;
