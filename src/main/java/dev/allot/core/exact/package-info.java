/** The exact solvers behind sticky and spread. Start at {@link dev.allot.core.exact.StickySolver}. */
@NullMarked
package dev.allot.core.exact;

import org.jspecify.annotations.NullMarked;
