/** Groups' generations: the stores that keep them, their stored format, and the /groups calls. */
@NullMarked
package dev.allot.assign.history;

import org.jspecify.annotations.NullMarked;
