/** Explains mistakes in the settings when the service starts. */
@NullMarked
package dev.allot.startup;

import org.jspecify.annotations.NullMarked;
