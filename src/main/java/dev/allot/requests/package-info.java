/** The way in: JSON is checked as it streams by, then becomes a {@link dev.allot.core.group.Group}. */
@NullMarked
package dev.allot.requests;

import org.jspecify.annotations.NullMarked;
