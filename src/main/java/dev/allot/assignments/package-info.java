/** POST /assignments: joins a request with its group's past, runs a strategy and reports on the result. */
@NullMarked
package dev.allot.assignments;

import org.jspecify.annotations.NullMarked;
