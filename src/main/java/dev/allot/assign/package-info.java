/** The main job: from a posted group to its assignment, with history. */
@NullMarked
package dev.allot.assign;

import org.jspecify.annotations.NullMarked;
