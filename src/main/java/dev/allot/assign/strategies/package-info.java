/** The strategy beans, and how a request picks one. */
@NullMarked
package dev.allot.assign.strategies;

import org.jspecify.annotations.NullMarked;
