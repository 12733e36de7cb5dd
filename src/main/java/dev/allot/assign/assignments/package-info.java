/** The use case of /assignments: joins a request with its group's past, assigns it and records the result. */
@NullMarked
package dev.allot.assign.assignments;

import org.jspecify.annotations.NullMarked;
