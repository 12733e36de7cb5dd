/** The assignment logic. It needs the JDK alone, so the same code runs inside a Kafka consumer or broker. */
@NullMarked
package dev.allot.core;

import org.jspecify.annotations.NullMarked;
