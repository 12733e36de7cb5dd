/** Turns a live group's timeline into a request. */
@NullMarked
package dev.allot.cluster.imports;

import org.jspecify.annotations.NullMarked;
