/** How a wrapped consumer spends its time, and what a record of each partition costs it. */
@NullMarked
package dev.allot.plugin.meter;

import org.jspecify.annotations.NullMarked;
