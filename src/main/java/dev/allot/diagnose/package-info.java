/** What is wrong with a group, and what would happen if it changed. */
@NullMarked
package dev.allot.diagnose;

import org.jspecify.annotations.NullMarked;
