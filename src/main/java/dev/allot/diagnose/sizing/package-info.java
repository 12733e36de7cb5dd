@NullMarked
package dev.allot.diagnose.sizing;

import org.jspecify.annotations.NullMarked;
