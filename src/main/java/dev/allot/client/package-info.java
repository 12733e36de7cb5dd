/** The Java client of fleets. Users copy it, so it is one file and needs the JDK alone. */
@NullMarked
package dev.allot.client;

import org.jspecify.annotations.NullMarked;
